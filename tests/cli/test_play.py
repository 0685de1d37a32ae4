"""`cbp-sim play`, on a pseudo-terminal."""
import os
import pty
import select
import signal
import subprocess
import termios
import time

from harness import BINARY, ROOT, TIMEOUT_SECONDS, CliTest
from samples import DOOR

DOWN, TAB = "\x1b[B", "\t"
PUT_BACK = "\x1b[?25h\x1b[?1049l"

FERRY = """
    world: {fare: 0}
    dialogues:
      ferry:
        nodes:
          ask:
            say: {text: "Across?\\e[2J", for: 20s}
            replies:
              - {id: stay, say: Not today}
              - {id: cross, say: "Yes, for {world.fare + 3}", do: world.fare = 3, to: aboard}
          aboard: {say: Hop in}
    entities:
      ferryman: {at: [9, 0, 0], components: {Speaker: {dialogue: ferry, name: Charon}}}
      you: {components: {DialogueController: {}}}
"""


class Play(CliTest):
    def start(self, *arguments):
        self.screen, self.line = pty.openpty()
        self.addCleanup(os.close, self.screen)
        self.addCleanup(os.close, self.line)
        self.modes = termios.tcgetattr(self.line)
        self.shown = b""
        self.process = subprocess.Popen(
            [BINARY, "play", *arguments], cwd=self.folder, stdin=self.line, stdout=self.line, stderr=self.line)
        self.addCleanup(self.process.wait)
        self.addCleanup(self.process.kill)

    def expect(self, text):
        """Reads until the text is shown, and gives what came before it."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while text.encode() not in self.shown:
            ended = self.process.poll() is not None
            if select.select([self.screen], [], [], 0.1)[0]:
                self.shown += os.read(self.screen, 65536)
            elif ended or time.monotonic() > deadline:
                self.fail(f"{text!r} was not shown after {self.shown[-1500:]!r}")
        before, self.shown = self.shown.split(text.encode(), 1)
        return before.decode()

    def type(self, keys, then):
        os.write(self.screen, keys.encode())
        return self.expect(then)

    def assert_ends(self, status):
        self.assertEqual(self.process.wait(TIMEOUT_SECONDS), status)
        self.assertEqual(termios.tcgetattr(self.line), self.modes)

    def test_a_recorded_talk_passes(self):
        self.start(self.write("ferry.yaml", FERRY), "--record", "played.yaml")
        self.expect("Talk to:  1 Charon")
        self.type("1", then="Charon: Across? [2J")
        self.type(TAB, then="> 1 Not today")
        self.type(DOWN, then="> 2 Yes, for 3")
        self.type(" ", then="world.fare = 3")
        self.type(TAB, then="Charon: Hop in")
        self.type("q", then="cbp-sim run played.yaml")
        self.assert_ends(0)
        trace = self.cbp("run", "played.yaml").stdout
        self.assertEqual(trace, (self.folder / "played.trace").read_text(encoding="utf-8"))
        self.assertRegex(trace, r"(?s)you select cross\n.*you choose cross\n.*say aboard")

    def test_a_yarn_character_is_named_once(self):
        self.start(self.write("inn.yarn", "title: Start\n---\nKeeper: Well?\nHe waits.\n===\n"))
        self.expect("Talk to:  1 Start")
        self.assertNotIn("Start: ", self.type("1", then="Keeper: Well?"))
        self.type(TAB, then="Start: He waits.")

    def test_held_and_borrowed_keys(self):
        self.start(self.write("walk.yaml", """
            rate: 20
            entities:
              hero:
                at: [0, 0, 0]
                components: {Controller: {hold: {right: Step}, press: {jump: Jump}}}
                reactions:
                  - {on: Step, do: position.x += 1}
                  - {on: Jump, do: "log 'jumps at {position.x}'"}
        """), "--record", "played.yaml")
        self.expect("j=jump")
        self.type("\x1b[Cj", then="hero logs: jumps at")
        self.expect("2.0 s")
        self.type("q", then="replay it")
        self.assert_ends(0)
        self.assertEqual(self.cbp("run", "played.yaml").stdout.count("hero command Step"), 4)

    def test_the_map_shows_walls_and_states(self):
        self.start(ROOT / "scenarios/stealth.yaml", "--test", "loud", "--script", "--speed", "2")
        self.expect("#" * 21)
        self.expect("cal sensing chase")
        self.expect("played 102 ticks")
        self.assert_ends(0)

    def test_a_signal_restores_the_terminal(self):
        self.write("door.yaml", DOOR)
        for sent, status in ((signal.SIGINT, 0), (signal.SIGTERM, 0), (signal.SIGUSR1, -signal.SIGUSR1)):
            with self.subTest(sent.name):
                self.start("door.yaml", "--record", f"{sent.name}.yaml")
                self.expect("front shut")
                self.assertNotEqual(termios.tcgetattr(self.line), self.modes)
                self.process.send_signal(sent)
                self.expect(PUT_BACK)
                self.assert_ends(status)
                if status == 0:
                    self.cbp("run", f"{sent.name}.yaml")

    def test_a_fault_is_shown_after_the_terminal_is_restored(self):
        self.start(self.write("bad.yaml", "world: {n: 0}\nscenes: {only: {update: world.n = 1 / (3 - tick)}}"),
                   "--record", "played.yaml")
        self.expect(PUT_BACK)
        self.expect("bad.yaml:2:")
        self.assert_ends(3)
        self.cbp("run", "played.yaml", status=3)

    def test_refusals_come_before_the_play(self):
        self.write("door.yaml", DOOR)
        self.assertIn("needs a terminal", self.cbp("play", "door.yaml", status=2).stderr)
        self.assertIn("this command reads", self.cbp("play", "door.yaml", "--record", "./door.yaml", status=2).stderr)
        self.assertIn("nowhere/", self.cbp("play", "door.yaml", "--record", "nowhere/a.yaml", status=2).stderr)
        self.assertIn("missing.yaml", self.cbp("play", "missing.yaml", status=2).stderr)
