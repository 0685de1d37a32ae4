"""What a case is given to work with."""
import os
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from .process import BenchError, Command, Measurement, measure
from .table import Row

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE.parents[1]
WORKLOADS = PACKAGE / "workloads"
PEERS = PACKAGE / "peers"
PEER_FLAGS = ["-std=c++20", "-O3", "-march=native", "-ffp-contract=off", "-DNDEBUG"]


class Skipped(Exception):
    """This machine cannot run the case."""


@dataclass(frozen=True)
class Bench:
    binary: Path
    runs: int
    cache: Path  # kept from one run to the next
    scratch: Path  # empty when a case begins, and deleted when it ends
    entt: Path | None

    def measure(self, *commands: Command) -> list[Measurement]:
        return measure(commands, self.runs)

    def cbp(self, *arguments: str | Path, status: int = 0) -> Command:
        return Command([self.binary, *arguments], status)

    def simulate(self, scenario: Path, *flags: str, threads: int = 1, **params: int) -> Command:
        """`cbp-sim run --json`, with each keyword set as a param."""
        overrides = [word for name, value in params.items() for word in ("--set", f"{name}={value}")]
        return self.cbp("run", scenario, "--json", "--threads", str(threads), *overrides, *flags)

    def write(self, name: str, text: str) -> Path:
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def peer(self, name: str, **params: int) -> Command:
        """The hand-written program peers/NAME.cpp, compiled if need be."""
        program, source = self.cache / name, PEERS / f"{name}.cpp"
        edited = max(path.stat().st_mtime for path in (source, *PEERS.glob("*.hpp")))
        if not program.exists() or program.stat().st_mtime < edited:
            self.cache.mkdir(parents=True, exist_ok=True)
            compiler = shlex.split(os.environ.get("CXX", "g++"))
            Command([*compiler, *PEER_FLAGS, "-isystem", self._entt_headers(), source, "-o", program]).run()
        return Command([program, *(f"{key}={value}" for key, value in params.items())])

    def conda(self, name: str, *packages: str) -> Path:
        """The folder of an environment with these packages from conda-forge, made if need be."""
        prefix = self.cache / name
        if not any((prefix / "conda-meta").glob("*.json")):
            if not shutil.which("micromamba"):
                raise BenchError(f"this case needs {' '.join(packages)}: put micromamba on PATH")
            print("Fetching", *packages, file=sys.stderr)
            Command(["micromamba", "create", "-q", "-y", "-p", prefix, "-c", "conda-forge", *packages]).run()
        return prefix

    def _entt_headers(self) -> Path:
        return self.entt or self.conda("entt", "entt=3.16") / "include"


Case = Callable[[Bench], Iterator[Row]]
