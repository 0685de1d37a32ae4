"""What users have stored must open in every later release.

The files in tests/stored were written by the release that introduced their format. Never write them again: a new
format adds files beside them.
"""
import shutil

from harness import ROOT, CliTest

STORED = ROOT / "tests" / "stored"


class StoredFiles(CliTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(STORED, self.folder, dirs_exist_ok=True)

    def test_traces_of_format_1_match_a_run(self):
        self.cbp("run", "harbour.yaml", "--trace", "now.trace")
        self.cbp("diff", "harbour.v1.trace", "now.trace")
        self.cbp("diff", "harbour.v1.jsonl.zst", "now.trace")

    def test_a_snapshot_of_format_1_goes_on_as_the_run_did(self):
        whole = (STORED / "harbour.v1.trace").read_text().splitlines()[1:]
        resumed = self.cbp("run", "harbour.yaml", "--resume", "harbour.v1.snapshot").stdout.splitlines()[1:]
        self.assertEqual(resumed, [line for line in whole if int(line.split()[0]) > 18])

    def test_a_snapshot_of_format_1_in_a_yarn_detour_goes_on(self):
        """A snapshot knows its scenario by the steps that the Yarn becomes, so those must not change."""
        whole = (STORED / "inn.v1.trace").read_text().splitlines()[1:]
        resumed = self.cbp("run", "inn.yarn", "--start", "Start", "--resume", "inn.v1.snapshot").stdout.splitlines()[1:]
        self.assertEqual(resumed, [line for line in whole if int(line.split()[0]) > 180])

    def test_a_journal_of_format_1_saves_every_run(self):
        sweep = self.cbp("sweep", "harbour.yaml", "--seeds", "1..40", "--journal", "harbour.v1.journal", "--verbose")
        self.assertIn("40 runs, 40 from the journal", sweep.stderr)
