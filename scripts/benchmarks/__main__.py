"""Times whole runs of cbp-sim against its targets and its peers. Exits with 1 on a miss or an error."""
import argparse
import importlib
import os
import pkgutil
import subprocess
import sys
import tempfile
from pathlib import Path

from . import groups, machine
from .bench import ROOT, Bench, Case, Skipped
from .process import BenchError

BUILD = Path(os.environ.get("CBP_BUILD_DIR", ROOT / "build")).resolve()


def find_cases() -> dict[str, Case]:
    """Every case, by its name GROUP.CASE."""
    return {
        f"{group.name}.{case.__name__}": case
        for group in pkgutil.iter_modules(groups.__path__)
        for case in importlib.import_module(f"{groups.__name__}.{group.name}").CASES
    }


def parse_arguments(cases: dict[str, Case]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="GROUP[.CASE]", help="what to run (default: everything)")
    parser.add_argument("--list", action="store_true", help="list the cases and run nothing")
    parser.add_argument("--runs", type=int, default=5, metavar="N", help="take the best of N runs (default: 5)")
    parser.add_argument("--binary", type=Path, metavar="PATH", help="time this cbp-sim instead of building one")
    parser.add_argument("--entt", type=Path, metavar="DIR", help="the folder with entt/entt.hpp (3.16), for the peers")
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    for wanted in arguments.names:
        if not any(is_named(name, [wanted]) for name in cases):
            parser.error(f"no group or case is named '{wanted}'; --list shows them")
    return arguments


def is_named(case_name: str, names: list[str]) -> bool:
    return not names or case_name in names or case_name.partition(".")[0] in names


def run_case(case: Case, bench: Bench) -> bool:
    """Prints the rows as they come, and returns whether none missed."""
    passed = True
    try:
        for row in case(bench):
            print(row, flush=True)
            passed &= row.passed is not False
    except Skipped as reason:
        print(f"  skipped: {reason}")
    except BenchError as error:
        print(f"  ERROR: {error}")
        return False
    return passed


def main() -> int:
    cases = find_cases()
    arguments = parse_arguments(cases)
    chosen = {name: case for name, case in cases.items() if is_named(name, arguments.names)}
    if arguments.list:
        for name, case in chosen.items():
            print(f"{name:<32}{case.__doc__}")
        return 0
    if not arguments.binary and subprocess.run([ROOT / "scripts" / "build"]).returncode != 0:
        return 1
    binary = (arguments.binary or BUILD / "cbp-sim").resolve()

    print(f"{machine.cpu_name()}, {machine.cores()} cores. Whole process: best time of {arguments.runs}, peak RSS.")
    missed = []
    for name, case in chosen.items():
        print(f"\n{name}: {case.__doc__}", flush=True)
        with tempfile.TemporaryDirectory(prefix="cbp-bench-") as scratch:
            if not run_case(case, Bench(binary, arguments.runs, BUILD / "peers", Path(scratch), arguments.entt)):
                missed.append(name)
    print(f"\nMissed: {' '.join(missed)}" if missed else "\nNo target was missed.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
