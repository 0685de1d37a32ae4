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

    def _entt_headers(self) -> Path:
        if self.entt:
            return self.entt
        prefix = self.cache / "entt"
        if not (prefix / "include" / "entt").is_dir():
            if not shutil.which("micromamba"):
                raise BenchError("the peers need EnTT 3.16: put micromamba on PATH, "
                                 "or pass --entt DIR, the folder that holds entt/entt.hpp")
            print("Fetching EnTT 3.16", file=sys.stderr)
            Command(["micromamba", "create", "-q", "-y", "-p", prefix, "-c", "conda-forge", "entt=3.16"]).run()
        return prefix / "include"


Case = Callable[[Bench], Iterator[Row]]
