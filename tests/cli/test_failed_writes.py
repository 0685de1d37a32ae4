"""A full disk, a closed pipe or a kill never leaves a part of a file that reads as the whole."""
import os
import resource
import subprocess
import time
from pathlib import Path

from harness import BINARY, TIMEOUT_SECONDS, CliTest

SCENARIO = """
    duration: 100 ticks
    params: {sides: {default: 6, min: 2, max: 9, step: 1}}
    machines: {rolling: {states: {on: {update: ["face = random_int(1, sides)", log face]}}}}
    entities: {die: {vars: {face: 0}, machines: rolling}}
    metrics: {face: die.face}
    goals: {mean: face, min: 1}
    """
TINY_DISK = {resource.RLIMIT_FSIZE: 20}

# Each ends with the option that names its file.
WRITERS = [
    "run die.yaml --trace", "run die.yaml --at 1s --save", "run die.yaml --report", "diff die.yaml die.yaml --report",
    "sweep die.yaml --seeds 1..9 --out", "sweep die.yaml --seeds 1..9 --report", "tune die.yaml --out",
    "tune die.yaml --report", "test die.yaml --junit", "test die.yaml --coverage --lcov", "graph die.yaml --out",
    "explore faulty.yaml --out",
]
PRINTERS = [
    "run die.yaml", "run die.yaml --json", "run die.yaml --why die@1", "check die.yaml --json", "test die.yaml",
    "diff die.yaml die.yaml", "sweep die.yaml --seeds 1..9", "tune die.yaml", "graph die.yaml", "explore faulty.yaml",
    "schema", "manual", "completion", "--help", "--version", "run broken.yaml --json", "serve --port 0",
]


class FailedWrites(CliTest):
    def setUp(self):
        super().setUp()
        self.write("die.yaml", SCENARIO)
        self.write("faulty.yaml", "{world: {n: 0}, explore: {moves: {do: world.n += 1}}, expect: {never: world.n > 0}}")
        self.write("broken.yaml", f"watch: [{', '.join(f'unknown{number}' for number in range(90))}]")

    def contents(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}

    def test_a_full_disk_leaves_the_old_file_or_none(self):
        for command in WRITERS:
            for name in ("old", "new", "new.jsonl.zst"):
                with self.subTest(command, name=name):
                    self.write("old", "as it was")
                    before = self.contents()
                    refusal = self.cbp(*command.split(), name, status=2, caps=TINY_DISK)
                    self.assertIn(f"error: cannot write {name}: File too large", refusal.stderr)
                    self.assertEqual(self.contents(), before)

    def test_a_full_device_is_an_error(self):
        for command in WRITERS:
            with self.subTest(command):
                self.assertIn("No space left", self.cbp(*command.split(), "/dev/full", status=2).stderr)

    def test_output_that_nobody_takes_is_an_error(self):
        reading, closed_pipe = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, closed_pipe)
        with open("/dev/full", "w") as full:
            for command in PRINTERS:
                for stdout, reason in ((full, "No space left"), (closed_pipe, "Broken pipe")):
                    with self.subTest(command, reason=reason):
                        refusal = self.cbp(*command.split(), status=2, stdout=stdout)
                        self.assertIn(f"error: cannot write standard output: {reason}", refusal.stderr)

    def test_a_golden_that_cannot_be_written_stays_and_fails(self):
        self.write("golden.yaml", "{include: die.yaml, expect: {trace: die.trace}}")
        self.write("die.trace", "# cbp-trace 1\n")
        before = self.contents()
        for command in ("run", "test"):
            failure = self.cbp(command, "golden.yaml", "--update", "--quiet", status=1, caps=TINY_DISK)
            self.assertRegex(failure.stdout + failure.stderr, "it was not updated: cannot write .*File too large")
            self.assertEqual(self.contents(), before)

    def test_a_starter_is_not_left_in_part(self):
        self.assertIn("File too large", self.cbp("init", "fresh", status=2, caps=TINY_DISK).stderr)
        self.assertEqual(list((self.folder / "fresh").glob("*")), [])

    def test_a_journal_goes_on_from_wherever_the_disk_filled(self):
        sweep = ("sweep", "die.yaml", "--seeds=1..40", "--over=sides=4,6")
        whole = self.cbp_json(*sweep, "--journal=whole")
        size = (self.folder / "whole").stat().st_size
        for room in (0, 20, 40, size // 2, size * 9 // 10):
            with self.subTest(room):
                refusal = self.cbp(*sweep, f"--journal={room}", status=2, caps={resource.RLIMIT_FSIZE: room})
                self.assertIn(f"error: cannot write {room}: File too large", refusal.stderr)
                self.assertEqual(self.cbp_json(*sweep, f"--journal={room}"), whole)

    def kill_in_mid_write(self, *arguments):
        def bytes_written():
            return int(Path(f"/proc/{process.pid}/io").read_text().split("wchar:")[1].split()[0])
        process = subprocess.Popen([BINARY, *arguments], cwd=self.folder, stdout=subprocess.DEVNULL)
        try:
            deadline = time.monotonic() + TIMEOUT_SECONDS
            while bytes_written() < 30_000:
                self.assertIsNone(process.poll())
                self.assertLess(time.monotonic(), deadline)
                time.sleep(0.002)
        finally:
            process.kill()
            process.wait()

    def test_a_kill_leaves_the_old_file(self):
        self.write("endless.yaml", "{include: die.yaml, duration: 4000000000 ticks}")
        for name in ("old.trace", "old.zst", "old.csv"):
            self.write(name, "as it was")
        before = self.contents()
        self.kill_in_mid_write("run", "endless.yaml", "--trace=old.trace")
        self.kill_in_mid_write("run", "endless.yaml", "--trace=old.zst")
        self.kill_in_mid_write("sweep", "die.yaml", "--seeds=1..1000000000", "--out=old.csv")
        # Where a file system has no files without names, a hidden one stays.
        self.assertEqual({name: data for name, data in self.contents().items() if name[0] != "."}, before)

    def test_a_copy_that_is_cut_short_is_refused(self):
        self.cbp("run", "die.yaml", "--at=1s", "--save=saved", "--trace=packed.zst")
        for name, command in (("saved", "run die.yaml --resume cut"), ("packed.zst", "diff cut cut")):
            whole = (self.folder / name).read_bytes()
            for size in (0, 8, 15, len(whole) // 2, len(whole) - 1):
                with self.subTest(name, size=size):
                    (self.folder / "cut").write_bytes(whole[:size])
                    self.cbp(*command.split(), status=2)
