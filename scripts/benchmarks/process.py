"""Runs and times whole processes."""
import json
import shlex
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any


class BenchError(Exception):
    """A case could not be measured."""


@dataclass(frozen=True)
class Command:
    words: Sequence[str | Path]
    status: int = 0  # the exit status that it must end with

    def run(self, wrapper: Sequence[str] = ()) -> str:
        """Returns the standard output."""
        words = [str(word) for word in self.words]
        try:
            # A file, since draining a pipe from Python would slow a command that prints much.
            with tempfile.TemporaryFile() as output:
                process = subprocess.run(
                    [*wrapper, *words], stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE)
                output.seek(0)
                printed = output.read().decode(errors="replace")
        except OSError as error:
            raise BenchError(str(error)) from error
        if process.returncode != self.status:
            said = process.stderr.decode(errors="replace") or printed
            raise BenchError(f"{shlex.join(words)} exited with {process.returncode}\n{said[:2000]}")
        return printed


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_megabytes: float
    output: str

    def json(self, key: str) -> Any:
        try:
            return json.loads(self.output)[key]
        except (ValueError, KeyError) as error:
            raise BenchError(f"no '{key}' in the output: {self.output[:200]}") from error


def measure(commands: Sequence[Command], runs: int) -> list[Measurement]:
    """The best wall time of each command. They take turns, so that a busy spell slows all alike."""
    best = [_first_run(command) for command in commands]
    for _ in range(runs - 1):
        for place, command in enumerate(commands):
            start = time.perf_counter()
            command.run()
            best[place] = replace(best[place], seconds=min(best[place].seconds, time.perf_counter() - start))
    return best


def _first_run(command: Command) -> Measurement:
    # A child inherits its parent's peak memory, so the small GNU time must be the parent, not Python.
    with tempfile.NamedTemporaryFile("r") as report:
        start = time.perf_counter()
        output = command.run(wrapper=["time", "--quiet", "--format=%M", f"--output={report.name}"])
        seconds = time.perf_counter() - start
        return Measurement(seconds, int(report.read()) * 1024 / 1e6, output)
