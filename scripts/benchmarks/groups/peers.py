"""The engine beside the same workloads written by hand in C++."""
import statistics
from collections.abc import Generator, Iterator

from .. import machine
from ..bench import ROOT, WORKLOADS, Bench, Skipped
from ..table import Row, equal, figure, same_metrics, timing

GAMES = ["flock", "predators", "town"]


def against_peer(bench: Bench, workload: str, *flags: str, speedup: float | None = None,
                 megabytes: float | None = None, **params: int) -> Generator[Row, None, float]:
    """Returns how many times as fast as the peer cbp-sim was."""
    ours, peer = bench.measure(
        bench.simulate(WORKLOADS / f"{workload}.yaml", *flags, threads=1, **params), bench.peer(workload, **params))
    yield timing("cbp-sim", ours)
    yield timing("C++ peer", peer)
    yield figure("speed against the peer", peer.seconds / ours.seconds, "x", at_least=speedup)
    if megabytes is not None:
        yield figure("peak memory", ours.peak_megabytes, " MB", under=megabytes)
    yield same_metrics(ours, peer)
    return peer.seconds / ours.seconds


def against_game_peers(bench: Bench, *flags: str, each: float | None = None,
                       mean: float | None = None) -> Iterator[Row]:
    speedups = []
    for workload in GAMES:
        yield Row(f"{workload}:", "")
        speedups.append((yield from against_peer(bench, workload, *flags, speedup=each)))
    yield figure("geometric mean of the speeds", statistics.geometric_mean(speedups), "x", at_least=mean)


def avx2_flags() -> list[str]:
    if not machine.has_cpu_flag("avx2"):
        raise Skipped("this CPU has no AVX2")
    return ["--simd", "avx2"]


def crowd(bench: Bench) -> Iterator[Row]:
    """100,000 independent patrols for 2,000 ticks"""
    return against_peer(bench, "crowd", speedup=6)


def crowd_avx2(bench: Bench) -> Iterator[Row]:
    """the crowd, with cbp-sim held to AVX2"""
    return against_peer(bench, "crowd", *avx2_flags())


def crowd_two_threads(bench: Bench) -> Iterator[Row]:
    """the crowd on two threads and on one"""
    if machine.cores() < 2:
        raise Skipped("there is only one core")
    one, two = bench.measure(*(bench.simulate(WORKLOADS / "crowd.yaml", threads=threads) for threads in (1, 2)))
    yield timing("one thread", one)
    yield timing("two threads", two)
    yield figure("speed against one thread", one.seconds / two.seconds, "x", at_least=1.6)
    yield same_metrics(two, one)


def crowd_million(bench: Bench) -> Iterator[Row]:
    """a crowd of a million"""
    return against_peer(bench, "crowd", speedup=8, megabytes=100, size=1_000_000)


def crowd_million_avx2(bench: Bench) -> Iterator[Row]:
    """the same, with cbp-sim held to AVX2"""
    return against_peer(bench, "crowd", *avx2_flags(), size=1_000_000)


def skirmish(bench: Bench) -> Iterator[Row]:
    """two teams of 5,000 that seek, chase and hit for 1,200 ticks"""
    return against_peer(bench, "skirmish", speedup=3)


def skirmish_avx2(bench: Bench) -> Iterator[Row]:
    """the skirmish, with cbp-sim held to AVX2"""
    return against_peer(bench, "skirmish", *avx2_flags())


def skirmish_dense(bench: Bench) -> Iterator[Row]:
    """the skirmish with field=500, where most queries find someone"""
    return against_peer(bench, "skirmish", speedup=2, field=500)


def skirmish_dense_avx2(bench: Bench) -> Iterator[Row]:
    """the same, with cbp-sim held to AVX2"""
    return against_peer(bench, "skirmish", *avx2_flags(), field=500)


def games(bench: Bench) -> Iterator[Row]:
    """a flock of 3,000, foxes among 5,000 rabbits, and a town of 10,000 traders"""
    return against_game_peers(bench, each=1, mean=2)


def games_avx2(bench: Bench) -> Iterator[Row]:
    """the same three, with cbp-sim held to AVX2"""
    return against_game_peers(bench, *avx2_flags())


def duel(bench: Bench) -> Iterator[Row]:
    """two fighters under seed 3"""
    # The peer sums its metrics over seeds 1..N, so seed 3 is the difference of two sums.
    ours, three, two = bench.measure(
        bench.simulate(WORKLOADS / "duel.yaml", "--seed", "3"),
        bench.peer("duel", seeds=3), bench.peer("duel", seeds=2))
    for name, total in three.json("metrics").items():
        yield equal(name, ours.json("metrics").get(name), total - two.json("metrics")[name])


def start_up(bench: Bench) -> Iterator[Row]:
    """the monkey patrol, with its trace, from start to exit"""
    (monkey,) = bench.measure(bench.cbp("run", ROOT / "scenarios" / "monkey.yaml"))
    yield timing("cbp-sim", monkey)
    yield figure("start to exit", monkey.seconds * 1000, " ms", under=20)


CASES = [crowd, crowd_avx2, crowd_two_threads, crowd_million, crowd_million_avx2, skirmish, skirmish_avx2,
         skirmish_dense, skirmish_dense_avx2, games, games_avx2, duel, start_up]
