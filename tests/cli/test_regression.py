"""`test`, goldens, coverage, `check` and `schema`, as a team's CI uses them."""
import json
import shlex
from xml.etree import ElementTree

import jsonschema
import yaml
from harness import ROOT, CliTest

LAMP = """
duration: 1s
params: {delay: 3 ticks}
machines:
  lamp:
    states:
      dark: {transitions: {after: delay, to: lit}}
      lit: {}
      broken: {}
entities:
  lamp: {machines: [lamp]}
"""
GOLDEN = "# cbp-trace 1\n0 lamp spawn -\n0 lamp state lamp - -> dark\n3 lamp state lamp dark -> lit\n"
WITH_GOLDEN = LAMP + "expect:\n  - trace: lamp.trace\n"
DICE = """
duration: 1 tick
entities: {die: {vars: {face: "random_int(1, 6)"}}}
tests:
  fair: {seeds: 1..30, expect: {finally: die.face <= 6}}
  "it's <low>": {seeds: 1..30, expect: {finally: die.face < 6}}
"""


class Goldens(CliTest):
    def test_a_missing_golden_fails_until_it_is_written(self):
        self.write("lamp.yaml", WITH_GOLDEN)
        self.assertIn("--update", self.cbp("run", "lamp.yaml", status=1).stderr)
        self.cbp("run", "lamp.yaml", "--update")
        self.assertEqual((self.folder / "lamp.trace").read_text(), GOLDEN)

    def test_crlf_matches_and_is_not_rewritten(self):
        self.write("lamp.yaml", WITH_GOLDEN)
        saved = GOLDEN.replace("\n", "\r\n").encode()
        (self.folder / "lamp.trace").write_bytes(saved)
        self.cbp("test", ".", "--update")
        self.assertEqual((self.folder / "lamp.trace").read_bytes(), saved)

    def test_update_keeps_only_the_lines_asked_for(self):
        self.write("lamp.yaml", LAMP + 'expect: {trace: new/lamp.trace, only: "* -> lit"}')
        self.cbp("test", ".", "--update")
        self.assertEqual((self.folder / "new/lamp.trace").read_text(), "# cbp-trace 1\n3 lamp state lamp dark -> lit\n")

    def test_update_refuses_what_is_not_a_clean_run(self):
        for status, extra in [(1, "  - never: true"), (3, "  - always: 1 / (5 - tick) > -9"),
                              (1, "tests: {one: {}, two: {params: {delay: 4 ticks}}}")]:
            with self.subTest(extra):
                self.write("lamp.yaml", WITH_GOLDEN + extra)
                golden = self.write("lamp.trace", "# cbp-trace 1\n")
                self.cbp("test", ".", "--update", status=status)
                self.assertEqual(golden.read_text(), "# cbp-trace 1\n")


class Outputs(CliTest):
    def test_no_output_replaces_a_scenario(self):
        path = self.write("lamp.yaml", LAMP + "metrics: {n: tick}\ngoals: {mean: n, min: 1}\n")
        text = path.read_text()
        for command, *options in (("run", "--trace"), ("run", "--save"), ("run", "--report"), ("test", "--junit"),
                                  ("graph", "--out"), ("sweep", "--out"), ("sweep", "--journal"), ("explore", "--out")):
            self.assertIn("would replace", self.cbp(command, path, *options, path, status=2).stderr)
            self.assertEqual(path.read_text(), text)


class Suites(CliTest):
    def test_only_scenarios_count(self):
        self.write("main.yaml", "include: parts/rules.yaml\n" + LAMP)
        self.write("parts/rules.yaml", "expect: {finally: exists(lamp)}")
        self.write(".github/workflows/ci.yml", "on: push")
        self.write("compose.yml", "name: site\nservices: {web: {image: x}}")
        self.write("old.trace", GOLDEN)
        report = self.cbp_json("test", ".")
        self.assertEqual([test["file"] for test in report["tests"]], ["main.yaml"])
        self.assertEqual([report[key] for key in ("included", "not_scenarios", "orphans")],
                         [["parts/rules.yaml"], ["compose.yml"], ["old.trace"]])
        self.assertEqual(self.cbp_json("check", ".")["files"], ["main.yaml"])

    def test_a_replay_neither_hides_nor_inherits_the_tests_of_its_game(self):
        self.write("rules.yaml", "world: {n: 0}")
        self.write("game.yaml", "include: rules.yaml\ntests: {own: {expect: {finally: world.n == 1}}}")
        self.write("way.yaml", "include: game.yaml\nreplay: true\ninput: {do: world.n = 2}\n"
                   "expect: {finally: world.n == 2}")
        report = self.cbp_json("test", ".", status=1)
        self.assertEqual([(test["file"], test["test"], test["ok"]) for test in report["tests"]],
                         [("game.yaml", "own", False), ("way.yaml", None, True)])
        self.assertEqual(report["included"], ["rules.yaml"])

    def test_a_broken_scenario_is_not_passed_over(self):
        for text in ("entites: {a: {}}", "entities: {a: [", ""):
            with self.subTest(text):
                self.write("broken.yaml", text)
                self.assertIn("broken.yaml:", self.cbp("test", ".", status=2).stderr)
                self.assertTrue(self.cbp_json("check", ".", status=2)["diagnostics"])

    def test_finding_nothing_is_no_verdict(self):
        self.cbp("test", ".", status=4)
        self.cbp("test", "nowhere", status=2)
        self.write("dice.yaml", DICE)
        self.cbp("test", ".", "--filter", "unfair", status=4)
        self.assertEqual(self.cbp_json("test", ".", "--filter", "dice*:fair")["runs"], 30)

    def test_the_report_does_not_depend_on_threads(self):
        for number in range(4):
            self.write(f"{number}.yaml", DICE)
        one, four = (self.cbp("test", ".", "--json", "--threads", threads, status=1) for threads in (1, 4))
        self.assertEqual((one.stdout, one.stderr), (four.stdout, four.stderr))

    def test_the_printed_command_reproduces_a_failure(self):
        self.write("my dice.yaml", DICE)
        failed = self.cbp_json("test", ".", status=1)["tests"][1]["failed_runs"]
        self.assertEqual(self.cbp_json(*shlex.split(failed[0]["command"])[1:], status=1)["failures"],
                         failed[0]["failures"])
        under_run = self.cbp_json("run", "my dice.yaml", "--test", "it's <low>", status=1)
        self.assertEqual(under_run["failing_seeds"], [run["seed"] for run in failed])

    def test_junit_and_annotations(self):
        self.write("a&b, c.yaml", DICE + "  never: {expect: {never: true}}")
        self.write("broken.yaml", "entities: {a: {prefab: b}}")
        process = self.cbp("test", ".", "--junit", "junit.xml", status=2,
                           env={"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(self.folder)})
        root = ElementTree.parse(self.folder / "junit.xml").getroot()
        self.assertEqual([root.get(key) for key in ("tests", "failures", "errors")], ["4", "2", "1"])
        self.assertEqual([case.get("name") for case in root.iter("testcase")],
                         ["fair", "it's <low>", "never", "broken.yaml"])
        self.assertEqual([line.split(",col=")[0] for line in process.stdout.splitlines() if line.startswith("::")],
                         ["::error file=a&b%2C c.yaml,line=5", "::error file=broken.yaml,line=1"])

    def test_coverage_joins_the_scenarios_that_share_a_file(self):
        self.write("lamp.yaml", LAMP)
        self.write("quick.yaml", "include: lamp.yaml")
        self.write("deep/slow.yaml", "include: ../lamp.yaml\nparams: {delay: 1min}")
        (file,) = self.cbp_json("test", ".", "--lcov", "lcov.info", "--min-coverage", "75")["coverage"]["files"]
        self.assertEqual(file["missed"], [{"line": 8, "kind": "state", "name": "lamp.broken"}])
        self.assertLessEqual({"SF:lamp.yaml", "DA:6,2", "DA:7,1", "DA:8,0"},
                             set((self.folder / "lcov.info").read_text().splitlines()))
        self.cbp("test", ".", "--min-coverage", "76", status=1)


class Run(CliTest):
    def test_why_gives_the_values_that_decided(self):
        self.write("lamp.yaml", LAMP.replace("after: delay", "when: tick > 2"))
        for tick, held in ((2, False), (3, True)):
            (rule,) = self.cbp_json("run", "lamp.yaml", "--why", f"lamp@{tick}")["why"]["considered"]
            self.assertEqual((rule["held"], rule["values"], rule["line"]), (held, [f"tick = {tick}"], 6))
        self.assertIn("did you mean 'lamp'", self.cbp("run", "lamp.yaml", "--why", "lamb@2", status=2).stderr)

    def test_a_resumed_run_holds_the_rest_of_its_golden(self):
        self.write("lamp.yaml", WITH_GOLDEN)
        self.write("lamp.trace", GOLDEN)
        whole = self.cbp_json("run", "lamp.yaml", "--save", "lamp.snap", "--at", "2ticks")
        self.assertEqual(self.cbp_json("run", "lamp.yaml", "--resume", "lamp.snap")["hash"], whole["hash"])
        self.write("lamp.trace", GOLDEN.replace("3 lamp", "4 lamp"))
        self.assertIn("--resume=lamp.snap", self.cbp("run", "lamp.yaml", "--resume", "lamp.snap", status=1).stderr)

    def test_bad_usage(self):
        self.write("lamp.yaml", LAMP)
        for flags in ("--json --trace -", "--at 1s", "--save s --at soon", "--save s --at 2s", "--why lamp",
                      "--why lamp@61", "--resume lamp.yaml", "--resume nowhere"):
            with self.subTest(flags):
                self.cbp("run", "lamp.yaml", *flags.split(), status=2)
        self.assertFalse((self.folder / "s").exists())
        self.assertIn("cbp-sim run FILE", self.cbp("lamp.yaml", status=2).stderr)

    def test_diff_reads_every_form_and_filters(self):
        self.write("lamp.yaml", LAMP)
        self.cbp("run", "lamp.yaml", "--trace", "late.jsonl.zst", "--set", "delay=5 ticks")
        self.assertEqual(self.cbp_json("diff", "lamp.yaml", "late.jsonl.zst", status=1)["entities"][0]["min_shift"], 2)
        self.cbp("diff", "lamp.yaml", "late.jsonl.zst", "--tolerance", "2")
        self.cbp("diff", "lamp.yaml", "late.jsonl.zst", "--ignore-kind", "state")
        self.cbp("diff", "lamp.yaml", "nowhere.trace", status=2)

    def test_init_overwrites_nothing(self):
        mine = self.write("guard.yaml", "mine")
        self.cbp("init", status=2)
        self.assertEqual(mine.read_text(), "mine")


class TextKeys(yaml.SafeLoader):
    """As in YAML 1.2, which editors read, a key such as `on` is text."""

    def construct_mapping(self, node, deep=False):
        self.flatten_mapping(node)
        return {key.value: self.construct_object(value, deep) for key, value in node.value}


class Schema(CliTest):
    def test_the_gallery_is_valid_and_a_misspelt_key_is_not(self):
        validator = jsonschema.Draft7Validator(json.loads(self.cbp("schema").stdout))
        gallery = sorted((ROOT / "scenarios").rglob("*.yaml"))
        self.assertTrue(gallery)
        for path in gallery:
            with self.subTest(path.name):
                validator.validate(yaml.load(path.read_text(encoding="utf-8"), TextKeys))
        self.assertFalse(validator.is_valid({"machines": {"lamp": {"staets": {}}}}))
