"""Sweeps beside hand-written C++, and the tuner beside Optuna."""
import hashlib
import json
import math
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path

from .. import machine
from ..bench import PACKAGE, ROOT, WORKLOADS, Bench, Skipped
from ..goals import meets_goals
from ..process import Command, Measurement
from ..table import Row, equal, figure, timing
from .peers import avx2_flags

SWEEP_SEEDS = 200_000
TUNER_SEEDS = 10
ANSWER_RUNS = 30_000  # so that noise seldom fails an answer that is near an end of its target
OLD_OPTUNA = ("optuna-2", "optuna=2.10.1", "cmaes", "python=3.10")
NEW_OPTUNA = ("optuna", "optuna")
OPTUNA_DRIVER = (PACKAGE / "optuna_tuner.py", PACKAGE / "goals.py")
SAMPLERS = [("2.10 TPE", OLD_OPTUNA, "tpe"), ("2.10 CMA-ES", OLD_OPTUNA, "cma-es"), ("latest TPE", NEW_OPTUNA, "tpe")]


def sweep_duel(bench: Bench, threads: int, *flags: str | Path, seeds: int = SWEEP_SEEDS) -> Command:
    return bench.cbp("sweep", WORKLOADS / "duel.yaml", f"--seeds=1..{seeds}", f"--threads={threads}", "--json", *flags)


def sums(sweep: Measurement) -> dict[str, float]:
    return {name: metric["sum"] for name, metric in sweep.json("points")[0]["metrics"].items()}


def against_peer(bench: Bench, *flags: str, speedup: float | None = None) -> Iterator[Row]:
    ours, peer = bench.measure(sweep_duel(bench, 1, *flags), bench.peer("duel", seeds=SWEEP_SEEDS))
    yield timing("cbp-sim", ours)
    yield timing("C++ peer", peer)
    yield figure("speed against the peer", peer.seconds / ours.seconds, "x", at_least=speedup)
    for name, total in peer.json("metrics").items():
        yield equal(name, sums(ours).get(name), total)


def sweep(bench: Bench) -> Iterator[Row]:
    """200,000 duels on one thread"""
    return against_peer(bench, speedup=1.5)


def sweep_avx2(bench: Bench) -> Iterator[Row]:
    """the same, with cbp-sim held to AVX2"""
    return against_peer(bench, *avx2_flags())


def sweep_two_threads(bench: Bench) -> Iterator[Row]:
    """the same on two threads and on one"""
    if machine.cores() < 2:
        raise Skipped("there is only one core")
    one, two = bench.measure(sweep_duel(bench, 1), sweep_duel(bench, 2))
    yield timing("one thread", one)
    yield timing("two threads", two)
    yield figure("speed against one thread", one.seconds / two.seconds, "x", at_least=1.8)
    yield equal("the same bytes", one.output == two.output, True)


def sweep_million(bench: Bench) -> Iterator[Row]:
    """a million duels, with a CSV file"""
    (ours,) = bench.measure(sweep_duel(bench, machine.cores(), "--out", bench.scratch / "runs.csv", seeds=1_000_000))
    yield timing("cbp-sim", ours)
    yield figure("peak memory", ours.peak_megabytes, " MB", under=200)


def optuna_runs(bench: Bench, scenario: Path, environment: tuple[str, ...], *flags: str) -> list[int | None]:
    """The runs that Optuna needs under each of its seeds. They are the same every time and slow to get, so are kept."""
    inputs = [*environment, *flags, *(path.read_text() for path in (scenario, *OPTUNA_DRIVER))]
    kept = bench.cache / f"optuna-{hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:16]}.json"
    if not kept.exists():
        python = bench.conda(*environment) / "bin" / "python"
        kept.write_text(Command(["env", f"PYTHONPATH={PACKAGE.parent}", python, "-B", "-m", "benchmarks.optuna_tuner",
                                 bench.binary, scenario, *flags]).run())
    return list(json.loads(kept.read_text()))


def against_optuna(bench: Bench, scenario: Path, cap: int) -> Iterator[Row]:
    """Medians of the runs that each search takes, over several of its own seeds.

    Optuna is stopped after `cap` runs, and then counts as having needed just so many.
    """
    results = [json.loads(bench.cbp("tune", scenario, f"--seed={seed}", "--json").run())
               for seed in range(1, TUNER_SEEDS + 1)]
    met = sum(meets_goals(bench.binary, scenario, result["params"], ANSWER_RUNS) for result in results)
    yield equal("answers that hold on fresh seeds", met, TUNER_SEEDS)
    ours = [result["runs"] for result in results]
    yield runs_row("cbp-sim tune, until it stops", ours)
    yield runs_row("its confirmation, not counted", [result["confirmation_runs"] for result in results])
    # Optuna is counted only until its best first holds, which it does not know.
    first = [
        next((step["runs"] for step in result["rounds"] if meets_goals(bench.binary, scenario, step["best"])), math.inf)
        for result in results]
    yield runs_row("cbp-sim tune, until its best holds", first)

    best = math.inf
    for label, environment, sampler in SAMPLERS:
        for runs in (100, 400):
            needed = optuna_runs(bench, scenario, environment, f"--sampler={sampler}", f"--runs={runs}", f"--cap={cap}",
                                 f"--seeds={TUNER_SEEDS}")
            theirs = [cap if count is None else count for count in needed]
            best = min(best, statistics.median(theirs))
            yield runs_row(f"Optuna {label}, {runs} runs a trial", theirs, f", {needed.count(None)} stopped")
    yield figure("until its best holds, against the best", statistics.median(first) / best, "x", at_most=0.5)
    yield figure("until it stops, against the best", statistics.median(ours) / best, "x", at_most=0.5)


def runs_row(label: str, runs: Sequence[float], remark: str = "") -> Row:
    return Row(label, f"{statistics.median(runs):,.0f} runs", f"{min(runs):,.0f} to {max(runs):,.0f}{remark}")


def tune_duel(bench: Bench) -> Iterator[Row]:
    """the duel, to even odds"""
    goals = "goals: {mean: knight_wins, is: 0.5, within: 0.02}\n"
    return against_optuna(bench, bench.write("duel.yaml", (WORKLOADS / "duel.yaml").read_text() + goals), cap=6_000)


def tune_boss(bench: Bench) -> Iterator[Row]:
    """the boss fight, to its two goals"""
    return against_optuna(bench, ROOT / "scenarios" / "boss.yaml", cap=4_000)


def tune_expedition(bench: Bench) -> Iterator[Row]:
    """ten params, to two goals"""
    return against_optuna(bench, WORKLOADS / "expedition.yaml", cap=6_000)


CASES = [sweep, sweep_avx2, sweep_two_threads, sweep_million, tune_duel, tune_boss, tune_expedition]
