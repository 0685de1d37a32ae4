"""Each of these scenarios says in its first line how it must fail: `# exit 2, line 7: WORD`."""
import re

from harness import ACCEPTANCE, ROOT, CliTest

HEADER = re.compile(r"# exit (?P<status>\d), line (?P<line>\d+): (?P<word>.*\S)")


class FailingScenarios(CliTest):
    def test_core_language(self):
        self.check_folder(ACCEPTANCE / "errors")

    def test_whole_games(self):
        self.check_folder(ACCEPTANCE / "game-errors")

    def test_corner_cases(self):
        self.check_folder(ROOT / "tests" / "language" / "errors")

    def check_folder(self, folder):
        # Files in subfolders are only there to be included.
        scenarios = sorted(folder.glob("*.yaml"))
        self.assertTrue(scenarios, f"no scenario in {folder}")
        for scenario in scenarios:
            with self.subTest(scenario.name):
                self.check_scenario(scenario)

    def check_scenario(self, scenario):
        header = HEADER.match(scenario.read_text(encoding="utf-8"))
        self.assertIsNotNone(header, "the first line must say how the scenario fails")
        process = self.cbp("run", scenario, "--quiet", status=int(header["status"]))
        message = process.stdout + process.stderr
        self.assertRegex(message, rf"{re.escape(scenario.name)}:{header['line']}\b")
        # The word may also be in the file's path, where it proves nothing.
        for path in (str(scenario), scenario.name):
            message = message.replace(path, "")
        self.assertIn(header["word"].lower(), message.lower())
        self.assertEqual(message.count(" error: "), 1, f"one mistake must give one error:\n{message}")
