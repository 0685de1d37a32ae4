"""Every build must give these traces and state hashes, with any engine options, on any CPU.

A pin is the start of the trace's SHA-256, and then the state hash. Change one only with the scenario that it pins.
"""
import hashlib
import itertools
import re
import sys

from harness import ROOT, CliTest

sys.path.append(str(ROOT / "scripts"))
from benchmarks import generated  # noqa: E402

GALLERY = ROOT / "scenarios"
WORKLOADS = ROOT / "scripts" / "benchmarks" / "workloads"

GALLERY_PINS = {
    "boss": "c47103169c83d539 e4068082516a9103",
    "camera": "10f4347a7649959d d90b158b4e78930c",
    "components": "4071d0db749e48fc 366db6ded585424b",
    "conversation": "d979d6e9165a0ede 90e521e710c47a41",
    "device": "f45c89bbf2625d85 48af300864df7c5c",
    "flow": "7aaf83a38bab52e2 763f1540ac740d5f",
    "logo_poster": "a9bcc818c397f6c1 8eef84693adaaf04",
    "maze": "bbe756c9e6cbb5c1 503e84e1ce3a4fd4",
    "monkey": "669c15df5d8547bb 10cc8c362a13617a",
    "quest": "4a412d9175a7a40c 2f77260285a28a99",
    "reactions": "99d47debd7889a48 7402c1739e9d1852",
    "stealth": "0cd2619e926e9c0f 47a67759c24dccf0",
}

# The params, the ticks and the pin. At the batch sizes below, 500 rows are enough to be spread over threads.
WORKLOAD_PINS = {
    "busy": ("size: 600", 12, "d69ccdf9fc4fe7a6 ec251dfbb53d05f4"),
    "colliders": ("size: 600", 60, "461d95a65352cd00 6683c2748375cc0c"),
    "crowd": ("size: 600", 600, "da1af3edac4fbad4 38f773bc680d3c29"),
    "duel": ("", 7200, "db07e2d4696734cd e9ed9d425e3240aa"),
    "expedition": ("", 1200, "40e76d39ab4ede3a 6d0382a9fb91f3b1"),
    "flock": ("size: 600", 20, "76f01e47a1e4e2dd fc3d2811cc383c68"),
    "guards": ("size: 600, thieves: 2", 35, "ec398905b3857870 c48c5b592b951223"),
    "herd": ("size: 600, field: 30", 150, "629d239f5760f170 df56f5220e4b4067"),
    "predators": ("size: 520", 1300, "1cffa79ffd5a2e81 4b3876c915b01e66"),
    "projectiles": ("size: 600", 50, "ca10558731ea24fc 56b0afcecffbd532"),
    "skirmish": ("size: 300, field: 150", 400, "679e76a44a77a60d d04cdb29713773a9"),
    "town": ("size: 520", 1300, "f252e040d2d7369a 45889ecc3c779309"),
}

# What the benchmarks add to a workload's file.
ADDITIONS = {"guards": generated.castle_grid(256)}

BATCHES = {1: 7, 2: 64, 3: 40, 4: 64, 5: 50, 6: 64, 7: 33, 8: 64}  # by the number of threads


class PinnedHashes(CliTest):
    def engine_options(self):
        """Each thread count and each SIMD target at least once, and then the passes off."""
        targets = re.search(r"--simd TARGET:\{(.*)\}", self.cbp("run", "--help").stdout)[1].split(",")
        return [[], *(["--threads", threads, "--batch", batch, "--simd", target]
                      for (threads, batch), target in zip(BATCHES.items(), itertools.cycle(targets))),
                ["--no-optimise", "--threads", 2, "--batch", 64]]

    def check(self, path, pin, options):
        for flags in options:
            with self.subTest(path.stem, flags=flags):
                traced = self.cbp_json("run", path, "--trace", "run.trace", *flags)["hash"]
                digest = hashlib.sha256((self.folder / "run.trace").read_bytes()).hexdigest()[:16]
                self.assertEqual(f"{digest} {traced}", pin)
                # With no trace to write, the engine takes short cuts.
                self.assertEqual(self.cbp_json("run", path, *flags)["hash"], traced)

    def test_everything_is_pinned(self):
        self.assertCountEqual(GALLERY_PINS, [path.stem for path in GALLERY.glob("*.yaml")])
        self.assertCountEqual(WORKLOAD_PINS, [path.stem for path in WORKLOADS.glob("*.yaml")])

    def test_the_gallery(self):
        options = self.engine_options()
        for name, pin in GALLERY_PINS.items():
            self.check(GALLERY / f"{name}.yaml", pin, options)

    def test_the_workloads(self):
        options = self.engine_options()
        for name, (params, ticks, pin) in WORKLOAD_PINS.items():
            self.write(f"whole/{name}.yaml", (WORKLOADS / f"{name}.yaml").read_text() + ADDITIONS.get(name, ""))
            small = self.write(f"{name}.yaml", f"""
                include: whole/{name}.yaml
                duration: {ticks} ticks
                params: {{{params}}}
                """)
            self.check(small, pin, options)
