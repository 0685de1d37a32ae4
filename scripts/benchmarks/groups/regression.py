"""What a team's CI waits for: testing a suite, writing traces and comparing them."""
import random
from collections.abc import Iterator
from pathlib import Path
from string import Template

from ..bench import WORKLOADS, Bench
from ..process import Command
from ..table import Row, figure, timing

SCENARIOS = 1_000
TRACE_TICKS = 10_000
LINES_A_TICK = 1_000
EDITS = 100

SMALL_SCENARIO = Template("""\
name: sentry $number
seed: $number
duration: 10s
params: {border: $border}
machines:
  patrol:
    states:
      rest:
        transitions:
          - {after: "random(0.5, 1)", to: moving}
      moving:
        transitions:
          - {after: 3s, to: rest}
        states:
          walk:
            update: pos += step
            transitions:
              - {when: abs(pos) > border, to: turn}
          turn:
            update: step = -step
            transitions:
              - {to: previous}
entities:
  sentry:
    vars: {pos: 0, step: 1}
    machines: [patrol]
expect:
  - always: abs(sentry.pos) <= border + 1
  - event: sentry state patrol walk -> turn
""")


def write_trace(path: Path, seed: int, edits: int = 0) -> Path:
    """Ten million events of 5,000 guards. Traces of one seed differ only in their edits."""
    dice = random.Random(seed)
    states = ["patrol", "chase", "search", "attack", "flee"]

    def event(guard: int) -> str:
        return f" guard#{guard} " + dice.choice([
            "state brain {} -> {}".format(*dice.sample(states, 2)),
            f"command Hit({dice.randint(1, 99)}) from guard#{dice.randint(1, 5000)}",
            f"push Health.damage({dice.randint(1, 99)})",
            f'log "hp is {dice.randint(1, 999)}"',
        ]) + "\n"

    # Drawing each line anew would take longer than the benchmark, so ticks are drawn from a pool.
    pool = [[event(guard) for guard in sorted(dice.sample(range(1, 5001), LINES_A_TICK))] for _ in range(200)]
    edit_dice = random.Random(0)
    edited_ticks = set(edit_dice.sample(range(1, TRACE_TICKS + 1), edits))
    with path.open("w") as trace:
        trace.write("# cbp-trace 1\n")
        for tick in range(1, TRACE_TICKS + 1):
            events = dice.choice(pool)
            if tick in edited_ticks:
                events = edited(events, edit_dice)
            trace.write(str(tick).join(["", *events]))
    return path


def edited(events: list[str], dice: random.Random) -> list[str]:
    """A copy with one event removed, replaced or added."""
    place = dice.randrange(len(events))
    novel = f' {events[place].split()[0]} log "stunned"\n'
    replacements: list[list[str]] = [[], [novel], [events[place], novel]]
    return events[:place] + dice.choice(replacements) + events[place + 1:]


def small_scenarios(bench: Bench) -> Iterator[Row]:
    """`cbp-sim test` on 1,000 scenarios of 600 ticks, on all cores"""
    for number in range(SCENARIOS):
        text = SMALL_SCENARIO.substitute(number=number, border=20 + number % 100)
        bench.write(f"suite/{number // 100}/sentry_{number}.yaml", text)
    (suite,) = bench.measure(bench.cbp("test", bench.scratch / "suite"))
    yield timing("cbp-sim test", suite)
    yield figure("time", suite.seconds, " s", under=1)


def trace_writing(bench: Bench) -> Iterator[Row]:
    """a text trace of state changes, commands and logs, written to a file"""
    path = bench.scratch / "busy.trace"
    (run,) = bench.measure(bench.cbp("run", WORKLOADS / "busy.yaml", "--threads", "1", "--trace", path))
    with path.open("rb") as trace:
        events = sum(1 for _ in trace) - 1
    yield timing(f"{events:,} events", run)
    yield figure("events a second", events / run.seconds / 1e6, " million", at_least=10)


def diff_similar(bench: Bench) -> Iterator[Row]:
    """two traces of 10 million lines that differ in 100 places"""
    traces = [write_trace(bench.scratch / "old.trace", 1), write_trace(bench.scratch / "new.trace", 1, EDITS)]
    ours, gnu, git = bench.measure(
        bench.cbp("diff", *traces, status=1),
        Command(["diff", *traces], status=1),
        # Git takes a file above its threshold for binary, and would not compare the lines.
        Command(["git", "-c", "core.bigFileThreshold=2g", "diff", "--no-index", "--no-ext-diff", *traces], status=1))
    yield timing("cbp-sim diff", ours)
    yield timing("GNU diff", gnu)
    yield timing("git diff --no-index", git)
    yield figure("speed against the quicker", min(gnu.seconds, git.seconds) / ours.seconds, "x", at_least=6)
    yield figure("peak memory", ours.peak_megabytes, " MB", under=100)


def diff_unrelated(bench: Bench) -> Iterator[Row]:
    """two wholly different traces of 10 million lines"""
    traces = [write_trace(bench.scratch / f"{seed}.trace", seed) for seed in (1, 2)]
    (ours,) = bench.measure(bench.cbp("diff", *traces, status=1))
    yield timing("cbp-sim diff", ours)
    yield figure("time", ours.seconds, " s", under=10)
    yield figure("peak memory", ours.peak_megabytes, " MB", under=100)


CASES = [small_scenarios, trace_writing, diff_similar, diff_unrelated]
