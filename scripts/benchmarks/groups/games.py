"""Whole-game workloads on one thread: each must beat real time, and grow no worse than n log n."""
import math
from collections.abc import Iterator
from pathlib import Path

from .. import generated
from ..bench import WORKLOADS, Bench
from ..table import Row, figure, timing

REAL_TIME = 60  # ticks a second


def scaling(bench: Bench, full: Path, size: int, tenth: Path | None = None) -> Iterator[Row]:
    """`tenth` is for a scenario whose text, not only its `size` param, depends on the size."""
    large, small = bench.measure(bench.simulate(full, size=size), bench.simulate(tenth or full, size=size // 10))
    yield timing(f"size {size:,}", large)
    yield timing(f"size {size // 10:,}", small)
    yield figure("ticks a second, loading included", large.json("ticks") / large.seconds, "", at_least=REAL_TIME)
    n_log_n = 10 * math.log(size) / math.log(size // 10)
    yield figure("growth, against n log n", large.seconds / small.seconds, "x", at_most=n_log_n)


def guards(bench: Bench) -> Iterator[Row]:
    """10,000 guards on a 256 by 256 grid, each testing sight and following a path to one of 16 moving goals"""
    text = (WORKLOADS / "guards.yaml").read_text() + generated.castle_grid(256)
    return scaling(bench, bench.write("guards.yaml", text), 10_000)


def colliders(bench: Bench) -> Iterator[Row]:
    """50,000 moving colliders"""
    return scaling(bench, WORKLOADS / "colliders.yaml", 50_000)


def projectiles(bench: Bench) -> Iterator[Row]:
    """100,000 projectiles, a twentieth of them spawned and destroyed each tick"""
    return scaling(bench, WORKLOADS / "projectiles.yaml", 100_000)


def large_machine(bench: Bench) -> Iterator[Row]:
    """a 200-state machine on 10,000 entities"""
    return scaling(bench, bench.write("large_machine.yaml", generated.large_machine(groups=20, leaves=10)), 10_000)


def one_offs(bench: Bench) -> Iterator[Row]:
    """2,000 entities that each have their own shape and machine"""
    full, tenth = (bench.write(f"one_offs_{size}.yaml", generated.one_offs(size)) for size in (2_000, 200))
    return scaling(bench, full, 2_000, tenth)


CASES = [guards, colliders, projectiles, large_machine, one_offs]
