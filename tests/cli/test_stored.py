"""What users have stored must open in every later release, and hashes must not drift.

The files in tests/stored were written by the release that introduced their format. Never write them again: a new
format adds files beside them.
"""
import shutil

from harness import ROOT, CliTest

STORED = ROOT / "tests" / "stored"

GALLERY_HASHES = {
    "boss": "e4068082516a9103",
    "camera": "d90b158b4e78930c",
    "components": "366db6ded585424b",
    "conversation": "90e521e710c47a41",
    "device": "48af300864df7c5c",
    "flow": "763f1540ac740d5f",
    "logo_poster": "8eef84693adaaf04",
    "maze": "503e84e1ce3a4fd4",
    "monkey": "10cc8c362a13617a",
    "quest": "2f77260285a28a99",
    "reactions": "7402c1739e9d1852",
    "stealth": "47a67759c24dccf0",
}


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

    def test_a_journal_of_format_1_saves_every_run(self):
        sweep = self.cbp("sweep", "harbour.yaml", "--seeds", "1..40", "--journal", "harbour.v1.journal", "--verbose")
        self.assertIn("40 runs, 40 from the journal", sweep.stderr)


class PinnedHashes(CliTest):
    def test_the_gallery_has_the_same_hashes_on_every_machine(self):
        hashes = {}
        for path in sorted((ROOT / "scenarios").glob("*.yaml")):
            hashes[path.stem] = self.cbp_json("run", path)["hash"]
        self.assertEqual(hashes, GALLERY_HASHES)
