"""What users have stored must open in every later release.

The files in tests/stored were written by the release that introduced their format. Never write them again: a new
format adds files beside them.
"""
import shutil

from harness import ROOT, CliTest

STORED = ROOT / "tests" / "stored"
TUNED = [  # a journal, the option of `tune` that wrote it, and the answer
    ("archery.v1.journal", "--seed=2", [1.364, 30, False]),
    ("archery_far.v1.journal", "--budget=3000", [2.049, 60, False]),
    ("archery.v1.method2.journal", "--seed=6", [1.371, 35, False]),
    ("archery_far.v1.method2.journal", "--budget=3000", [2.196, 60, False]),
]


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

    def test_a_journal_of_each_method_of_tuning_saves_every_run_and_gives_its_answer(self):
        for name, option, answer in TUNED:
            with self.subTest(name):
                result = self.cbp_json("tune", f"{name.partition('.')[0]}.yaml", option, f"--journal={name}")
                self.assertEqual(list(result["params"].values()), answer)
                # Any run that was not in the journal would have been added to it.
                self.assertEqual((self.folder / name).read_bytes(), (STORED / name).read_bytes())

    def test_a_journal_that_was_cut_goes_on_by_its_own_method(self):
        name, option, answer = TUNED[0]
        (self.folder / name).write_bytes((STORED / name).read_bytes()[:3000])
        result = self.cbp_json("tune", "archery.yaml", option, f"--journal={name}")
        self.assertEqual(list(result["params"].values()), answer)
