"""The HTML report of a large run."""
import shutil
import sys
from collections.abc import Iterator

from ..bench import ROOT, WORKLOADS, Bench, Skipped
from ..process import Command
from ..table import Row, figure, timing


def report(bench: Bench) -> Iterator[Row]:
    """the report of 1,000 entities over 10,000 ticks"""
    if not shutil.which("chromedriver"):
        raise Skipped("it needs Chromium and Selenium, which scripts/test installs")
    page = bench.scratch / "herd.html"
    run, reported = bench.measure(bench.simulate(WORKLOADS / "herd.yaml"),
                                  bench.simulate(WORKLOADS / "herd.yaml", "--report", str(page)))
    yield timing("the run", run)
    yield timing("with its report", reported)
    yield figure("size", page.stat().st_size / 1e6, " MB", under=20)
    opened, = bench.measure(Command([sys.executable, "-B", ROOT / "tests" / "cli" / "time_page.py", page]))
    yield figure("opening it in Chromium", opened.json("opening"), " ms", under=2000)
    yield figure("a frame while scrubbing, median", opened.json("frame"), " ms", under=34)


CASES = [report]
