"""What a report holds, checked without a browser."""
import itertools
import json
import re

from harness import ACCEPTANCE, ROOT, CliTest
from samples import DOOR

GALLERY = ROOT / "scenarios"


def tracks_of(recording):
    """{(entity, topic, name): {tick: value}}"""
    return {(entity["name"], *recording["channels"][channel].values()): dict(zip(itertools.accumulate(gaps), values))
            for entity in recording["entities"] for channel, gaps, values in entity["tracks"]}


def value_at(track, tick):
    return track[max(key for key in track if key <= tick)]


class ReportData(CliTest):
    def data(self, *arguments, status=0):
        self.cbp(*arguments, "--report", "out.html", status=status)
        page = (self.folder / "out.html").read_text(encoding="utf-8")
        return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])

    def test_a_report_changes_nothing_and_holds_the_whole_trace(self):
        for path in [*sorted((ACCEPTANCE / "core").glob("*.yaml")), *sorted(GALLERY.glob("*.yaml"))]:
            with self.subTest(path.name):
                trace = self.cbp("run", path).stdout
                events = self.data("run", path, "--trace", "with.trace")["runs"][0]["recording"]["events"]
                self.assertEqual((self.folder / "with.trace").read_text(encoding="utf-8"), trace)
                self.assertEqual([f"{tick} {line}" for tick, line, *_ in events], trace.splitlines()[1:])

    def test_states_read_from_the_run_equal_those_that_its_trace_implies(self):
        for path in (ACCEPTANCE / "core/statechart_parallel.yaml", ACCEPTANCE / "core/statechart_history.yaml",
                     GALLERY / "monkey.yaml"):
            runs = self.data("diff", path, path.with_suffix(".trace"))["runs"]
            read, implied = (tracks_of(run["recording"]) for run in runs)
            machines = [key for key in implied if key[1] == "machine"]
            self.assertTrue(machines)
            for key in machines:
                for tick in {*read[key], *implied[key]}:
                    self.assertCountEqual(*(value_at(track[key], tick).split(",") for track in (read, implied)))

    def test_the_same_run_gives_the_same_page(self):
        run = ("run", GALLERY / "boss.yaml", "--test", "as_drafted", "--quiet")
        self.assertEqual(self.data(*run), self.data(*run, "--no-optimise", "--batch", "2"))

    def test_a_fault_keeps_what_led_to_it(self):
        path = self.write("door.yaml", DOOR.replace("draught += 1", "draught += 1 / (70 - tick)"))
        data = self.data("run", path, status=3)
        run = data["runs"][0]
        self.assertEqual((data["focus"], run["recording"]["last"], run["verdict"]["status"]), (70, 70, "stopped"))

    def test_a_resumed_run_starts_where_it_was_saved(self):
        self.cbp("run", self.write("door.yaml", DOOR), "--save", "saved", "--at", "2s")
        recording = self.data("run", "door.yaml", "--resume", "saved")["runs"][0]["recording"]
        self.assertEqual(tracks_of(recording)["front", "machine", "door"], {120: "open", 180: "shut"})

    def test_thinning_keeps_true_values_and_the_ticks_around_the_failure(self):
        path = self.write("herd.yaml", """
            duration: 1200 ticks
            machines: {drift: {states: {going: {update: position.x = tick * index + 0.125, transitions: {to: going}}}}}
            entities: {cow: {count: 400, at: [0.125, 0, 0], machines: drift}}
            expect: {never: tick == 777}
        """)
        recording = self.data("run", path, "--quiet", status=1)["runs"][0]["recording"]
        self.assertLess((self.folder / "out.html").stat().st_size, 12_000_000)
        self.assertRegex(" ".join(recording["losses"]), r"Positions are sampled every \d+ ticks.*of 480800 events")
        track = tracks_of(recording)["cow#400", "position", "position"]
        self.assertLess(len(track), 1200)
        self.assertLessEqual({0, *range(760, 795), 1200}, set(track))
        self.assertEqual(track, {tick: [tick * 400 + 0.125, 0, 0] for tick in track})
        self.assertEqual(sum(tick == 777 for tick, *_ in recording["events"]), 400)
        self.assertEqual(sum(line.startswith("cow#1 ") for _, line, *_ in recording["events"]), 1202)

    def test_a_long_quiet_run_is_sampled_but_exact_at_its_events(self):
        path = self.write("quiet.yaml", f"""
            duration: 100000 ticks
            world: {{{", ".join(f"v{number}: 0" for number in range(1100))}}}
            scenes: {{only: {{update: {{if: tick == 70001, then: world.v2 = 1}}}}}}
            input: {{at: 50001 ticks, do: [world.v1 = 1, log 'set']}}
        """)
        recording = self.data("run", path, "--quiet")["runs"][0]["recording"]
        self.assertEqual(recording["losses"],
                         ["Ticks without an event are sampled every 2 ticks, except within 1024 of tick 0."])
        tracks = tracks_of(recording)
        self.assertEqual(tracks["world", "value", "world.v1"], {0: 0, 50001: 1})
        self.assertEqual(tracks["world", "value", "world.v2"], {0: 0, 70002: 1})

    def test_the_replies_of_yarn_are_known_by_their_text(self):
        path = self.write("story.yarn", "title: Start\n---\nWell?\n-> Hello\n-> Bye\n===\n")
        data = self.data("run", self.write("story.yaml", f"duration: 5s\ndialogues: {{story: {{yarn: {path.name}}}}}"))
        self.assertEqual(data["runs"][0]["scenario"]["replies"], {"story.Start 1": "Hello", "story.Start 2": "Bye"})
