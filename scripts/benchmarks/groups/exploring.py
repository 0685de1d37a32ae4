"""`explore` on one thread."""
from collections.abc import Iterator

from ..bench import ROOT, Bench
from ..table import Row, equal, figure, timing

QUEST = ROOT / "scenarios" / "quest.yaml"


def soft_lock(bench: Bench) -> Iterator[Row]:
    """finding the quest's soft-lock"""
    (found,) = bench.measure(bench.cbp("explore", QUEST, "--json", "--threads", "1", status=1))
    yield timing("search and reproduction", found)
    yield equal("steps in the reproduction", len(found.json("faults")[0]["steps"]), 4)
    yield figure("choices a second", found.json("choices") / found.seconds, "", at_least=50_000)


def whole_quest(bench: Bench) -> Iterator[Row]:
    """every state of the quest, without its lock-out"""
    mended = bench.write("quest.yaml", QUEST.read_text().replace("world.tries >= 3", "false"))
    (searched,) = bench.measure(bench.cbp("explore", mended, "--json", "--threads", "1", "--budget", "10min"))
    yield timing(f"{searched.json('states'):,} states", searched)
    yield figure("choices a second", searched.json("choices") / searched.seconds, "", at_least=50_000)


CASES = [soft_lock, whole_quest]
