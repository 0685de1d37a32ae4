"""Ten times the input takes about ten times the time and memory to load. `scripts/check-all limits` runs this."""
import subprocess

from dimensions import DIMENSIONS
from harness import BINARY, CliTest

# Ten, with room for sorting and for the cache. What is quadratic gives a hundred.
MOST_TIME, MOST_MEMORY = 20, 12
SHORTEST_SECONDS = 0.03  # less is mostly the start of the process, and the coarseness of the clock


class Growth(CliTest):
    def cost(self, make, size, status):
        """The CPU seconds and the peak memory of `check`."""
        files = make(size)
        for name, text in files.items() if isinstance(files, dict) else [("main.yaml", files)]:
            (self.folder / name).write_text(text, encoding="utf-8")
        process = subprocess.run(
            ["time", "--quiet", "--format=%U %S %M", "--output=cost", BINARY, "check", "--threads=1", "main.yaml"],
            cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(process.returncode, status, process.stderr[:2000])
        user, system, memory = map(float, (self.folder / "cost").read_text().split())
        return max(user + system, SHORTEST_SECONDS), memory

    def test_in_every_dimension(self):
        for name, (make, size, status) in DIMENSIONS.items():
            with self.subTest(name):
                small, large = (self.cost(make, count, status) for count in (size // 10, size))
                self.assertLess(large[0] / small[0], MOST_TIME, "time")
                self.assertLess(large[1] / small[1], MOST_MEMORY, "memory")
