"""`explore`: what it finds, what it may call sound, and that every reproduction fails."""
import textwrap
from pathlib import Path
from typing import Any

from harness import CliTest

CAST = """
entities:
  hero: {components: {DialogueController: {}}}
  clerk: {components: {Speaker: {dialogue: desk}}}
"""
LOCK = """
params: {most: 3}
world: {tries: 0, knows: false, open: false}
dialogues:
  desk:
    start: [{when: world.tries >= most, to: locked}, {to: ask}]
    nodes:
      ask:
        replies:
          - {id: hint, do: world.knows = true}
          - {id: guess, do: world.tries += 1}
          - {id: word, when: world.knows, do: world.open = true}
      locked: {say: No.}
explore: {goal: world.open}
""" + CAST
STORY = """
title: Start
---
<<declare $coins = 0>>
Keeper: Well?
-> Beg
    <<set $coins to 1>>
-> Leave
<<if $coins > 1>>
    Keeper: Rich!
<<endif>>
===
title: Shop
---
<<if $coins == 1>>
    Keeper: That is {10 / ($coins - 1)} each.
<<endif>>
===
"""


class Explore(CliTest):
    def explore(self, text: str, *flags: str, status: int) -> Any:
        return self.explore_file(self.write("game.yaml", text), *flags, status=status)

    def explore_file(self, path: Path, *flags: str, status: int) -> Any:
        """Also runs each reproduction."""
        result = self.cbp_json("explore", path, *flags, status=status)
        self.assertEqual(result["unconfirmed"], 0)
        for fault in result["faults"]:
            self.cbp("run", self.write("again.yaml", fault["scenario"]), status=3 if fault["kind"] == "error" else 1)
        return result

    def fault(self, text: str, kind: str, *flags: str) -> Any:
        (fault,) = self.explore(text, *flags, status=1)["faults"]
        self.assertEqual(fault["kind"], kind)
        return fault

    def sound(self, text: str) -> Any:
        result = self.explore(text, "--max-moves", "20000", status=0)
        self.assertEqual(result["verdict"], "sound")
        return result

    def test_soft_lock_has_the_shortest_reproduction(self) -> None:
        fault = self.fault(LOCK, "soft-lock")
        self.assertEqual(fault["steps"], ["{talk: clerk}", "{choose: guess}"] * 3)
        self.assertTrue(fault["shortest"])
        self.assertTrue(fault["scenario"].endswith("- finally: world.open\n"))
        self.assertRegex(fault["scenario"], r"^# A soft-lock.*\n#.*only the way in.*\n#.*cbp-sim explore")

    def test_reproduction_keeps_settings_and_drops_the_script(self) -> None:
        self.write("my game/a: b.yaml", LOCK + "input: [{talk: clerk}, {choose: hint}]\nexpect: [{trace: no.trace}]\n")
        (self.folder / "out").mkdir()
        self.cbp("explore", "my game/a: b.yaml", "--set", "most=1", "--seed", "9", "--out", "out/x.yaml", status=1)
        result = self.cbp_json("run", "out/x.yaml", status=1)
        self.assertEqual(result["seed"], 9)
        (failure,) = result["failures"]
        self.assertIn("finally: world.open", failure["message"])

    def test_counts_are_capped_or_left_out(self) -> None:
        unread = self.sound(LOCK.replace("world.tries >= most", "false"))
        capped = self.sound(LOCK.replace("locked: {say: No.}", "locked: {say: Again., next: ask}"))
        self.assertGreater(capped["states"], unread["states"])
        self.assertEqual([probe["name"] for probe in unread["unreached"]], ["desk.locked"])
        self.assertTrue(unread["unreached_proven"])

    def test_a_count_is_not_capped_too_soon(self) -> None:
        for condition, presses in (("n == 7", 7), ("n > 7", 8), ("7 <= n", 7), ("n + 2 > 7", 6), ("n % 9 == 8", 8)):
            with self.subTest(condition):
                fault = self.fault(f"""
                    world: {{n: 0}}
                    expect: [{{never: {condition.replace("n", "world.n")}}}]
                    explore: {{moves: [{{do: world.n += 1}}]}}
                    """, "expectation")
                self.assertEqual(len(fault["steps"]), presses)

    def test_error_and_dead_end(self) -> None:
        result = self.explore(textwrap.dedent("""
            world: {shut: false}
            dialogues:
              desk:
                nodes:
                  hub: {replies: [{id: a, to: empty}, {id: b, to: loop}, {id: c}]}
                  empty: {replies: [{id: x, when: world.shut}]}
                  loop: {say: Again., next: loop}
            """) + CAST, status=1)
        self.assertEqual([(fault["kind"], fault["steps"][-1]) for fault in result["faults"]],
                         [("error", "{choose: a}"), ("dead-end", "{choose: b}")])
        self.assertEqual([fault["scenario"].split(":")[0] for fault in result["faults"]], ["include", "# A dead end"])

    def test_what_lies_behind_a_fault_is_not_proven_out_of_reach(self) -> None:
        talk = "dialogues: {desk: {nodes: {a: {do: world.n += 1, say: A, next: b}, b: {say: B}}}}\nworld: {n: 0}\n"
        for text in (talk.replace("+= 1", "= 1 / world.n"), talk + "expect: [{always: world.n == 0}]"):
            with self.subTest(text):
                result = self.explore(text + CAST, status=1)
                self.assertIn("desk.b", [probe["name"] for probe in result["unreached"]])
                self.assertEqual((result["exhaustive"], result["unreached_proven"]), (True, False))

    def test_time_is_exact_to_the_tick(self) -> None:
        for opens in ("after: 20 ticks", "when: state_time >= 20 ticks", "when: done(due)", "when: tick == 20",
                      "when: time >= 20 ticks", "on: Ring"):
            for rival, status in ((19, 0), (20, 1), (21, 0)):
                with self.subTest(opens=opens, rival=rival):
                    self.explore(f"""
                        machines:
                          door:
                            states:
                              shut:
                                enter: [due = timer(20 ticks), send Ring to self after 20 ticks]
                                transitions: [{{{opens}, to: ajar}}]
                              ajar: {{transitions: [{{after: 1 tick, to: gone}}]}}
                              gone: {{transitions: [{{on: Ring, to: gone}}]}}
                          cat:
                            states:
                              far: {{transitions: [{{after: {rival} ticks, to: near}}]}}
                              near: {{transitions: [{{after: 1 tick, to: away}}]}}
                              away: {{}}
                        entities: {{door: {{vars: {{due: 0}}, machines: door}}, cat: {{machines: cat}}}}
                        expect: [{{never: "in_state(door, ajar) and in_state(cat, near)"}}]
                        """, "--max-moves", "20000", status=status)

    def test_idle_ticks_are_skipped(self) -> None:
        result = self.sound("""
            machines: {m: {states: {a: {transitions: [{after: 90000min, to: b}]}, b: {}}}}
            entities: {e: {machines: m}}
            explore: {goal: "in_state(e, b)", moves: [{wait: 90000min}]}
            """)
        self.assertEqual(result["unreached"], [])

    def test_a_tick_that_only_delays_a_command_is_not_idle(self) -> None:
        self.fault("""
            machines: {m: {states: {a: {update: send Ping to self after 1s, transitions: [{after: 1s, to: b}]}, b: {}}}}
            entities: {e: {vars: {n: 0}, machines: m, reactions: [{on: Ping, do: n += 1}]}}
            expect: [{always: e.n < 60}]
            """, "expectation")

    def test_a_pause_of_no_length_ends(self) -> None:
        self.sound("dialogues: {desk: {nodes: {a: {say: A, next: b}, b: {say: B}}}}"
                   + CAST.replace("DialogueController: {}", "DialogueController: {pause: 0}"))

    def test_what_influences_nothing_is_left_out(self) -> None:
        result = self.sound(textwrap.dedent("""
            world: {met: false}
            dialogues:
              desk: {nodes: {a: {do: world.met = true, say: "It is {time}."}}}
              gossip:
                start: [{when: chance(0.5), to: rain}, {to: sun}]
                nodes: {rain: {say: {text: Rain., for: "random(1, 3)"}}, sun: {say: Sun.}}
            machines:
              stroll:
                states:
                  walk: {update: "x += random(0, 1)", transitions: [{after: "random(1, 2)", to: chat}]}
                  chat: {enter: push DialogueController.talk(bo), transitions: [{after: 5s, to: walk}]}
            explore: {goal: world.met}
            """) + CAST + """  al: {vars: {x: 0}, machines: stroll, components: {DialogueController: {keys: false}}}
  bo: {components: {Speaker: {dialogue: gossip}}}
""")
        self.assertLess(result["states"], 5)
        self.assertEqual(result["unreached"], [])

    def test_an_error_in_what_seems_idle_is_found(self) -> None:
        for update in ("x *= 1000", "y = 1 / (5 - x)"):
            with self.subTest(update):
                self.fault(f"""
                    machines: {{m: {{states: {{s: {{update: [x += 1, {update}]}}}}}}}}
                    entities: {{e: {{vars: {{x: 1, y: 0}}, machines: m}}}}
                    """, "error")

    def test_keys_and_blocks(self) -> None:
        fault = self.fault("""
            world: {armed: false, fired: false}
            scenes: {play: {keys: {f: "world.fired = world.armed and held(shift)"}}}
            expect: [{never: world.fired}]
            explore:
              moves:
                - {press: f}
                - {hold: shift}
                - do: [{if: "not held(shift)", then: ["log 'a, b: c'", world.armed = true]}]
            """, "expectation")
        self.assertEqual(len(fault["steps"]), 3)

    def test_spawned_speakers(self) -> None:
        fault = self.fault("""
            world: {n: 0}
            dialogues: {d: {nodes: {a: {do: [world.n += 1, destroy]}}}}
            prefabs: {imp: {components: {Speaker: {dialogue: d}}}}
            entities: {hero: {components: {DialogueController: {}}, init: [spawn imp, spawn imp]}}
            expect: [{always: world.n < 2}]
            """, "expectation")
        self.assertEqual(len(fault["steps"]), 2)

    def test_walks_go_deep_and_are_shrunk(self) -> None:
        fault = self.fault("""
            world: {depth: 0, noise: 0}
            expect: [{always: world.depth < 14 and world.noise < 2}]
            explore:
              moves:
                - do: world.depth += 1
                - do: world.noise = random(0, 1)
                - do: world.noise = world.noise / 2 + 0.1
                - do: world.noise = world.noise / 3 + 0.2
            """, "expectation", "--max-moves", "3000")
        self.assertEqual(fault["steps"][-1], "{wait: 1 tick, do: world.depth += 1}")
        self.assertEqual(len(fault["steps"]), 14)

    def test_an_endless_space_has_no_verdict(self) -> None:
        endless = "world: {x: 0}\nexpect: [{always: world.x < 2}]\nexplore: {moves: [{do: 'world.x = random(0, 1)'}]}"
        for flags in (("--budget", "100ms"), ("--max-moves", "30000", "--memory", "1")):
            result = self.explore(endless, *flags, status=4)
            self.assertEqual((result["verdict"], result["exhaustive"]), ("unknown", False))
        self.assertLess(result["states"], 5000)

    def test_yarn(self) -> None:
        story = self.write("story/main.yarn", STORY)
        (fault,) = self.explore_file(story.parent, status=1)["faults"]
        self.assertEqual((Path(fault["file"]).name, fault["line"], len(fault["steps"])), ("main.yarn", 15, 3))
        result = self.explore_file(story, "--start", "Start", status=0)
        self.assertEqual([probe["line"] for probe in result["unreached"] if probe["kind"] == "line"], [9, 15])

    def test_bad_usage(self) -> None:
        game = self.write("game.yaml", LOCK)
        for flags in (("--budget", "soon"), ("--budget", "0s"), ("--out", "game.yaml"), ("--start", "A")):
            self.cbp("explore", game, *flags, status=2)
        self.assertEqual(game.read_text(encoding="utf-8"), LOCK.lstrip("\n"))
