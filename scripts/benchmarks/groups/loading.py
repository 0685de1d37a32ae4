"""Loading large scenarios, beside yaml-cpp's own parse of the same file."""
from collections.abc import Callable, Iterator

from .. import generated
from ..bench import Bench
from ..process import Command
from ..table import Row, figure, timing


def against_yaml_cpp(bench: Bench, make: Callable[[int], str], size: int) -> Iterator[Row]:
    """Loading ends with the checked model. `check` compiles that too, which costs more the more of it is code."""
    build = bench.binary.parent
    Command(["cmake", "--build", build, "--target", "bench_load"]).run()
    full, tenth = (bench.write(f"{count}.yaml", make(count)) for count in (size, size // 10))
    model, tree, events, small, checked = bench.measure(
        *(Command([build / "bench_load", way, full]) for way in ("model", "tree", "events")),
        Command([build / "bench_load", "model", tenth]), bench.cbp("check", full, "--threads", "1"))
    yield timing(f"loading {full.stat().st_size / 1e6:.1f} MB", model)
    yield timing("yaml-cpp, to its tree", tree)
    yield figure("loading, against that", model.seconds / tree.seconds, "x", at_most=2)
    yield figure("loading, against its events alone", model.seconds / events.seconds, "x")
    yield figure("`check`, against its tree", checked.seconds / tree.seconds, "x")
    growth = model.seconds / small.seconds / (full.stat().st_size / tenth.stat().st_size)
    yield figure("time a byte, against a tenth", growth, "x", at_most=1.5)


def level(bench: Bench) -> Iterator[Row]:
    """a level of 50,000 placed entities, as an editor would export it"""
    def make(count: int) -> str:
        entities = (f"  crate{at}:\n    prefab: crate\n    at: [{at % 317}, 0, {at // 317}]\n"
                    f"    vars: {{hp: {at % 9}}}\n" for at in range(count))
        return "prefabs:\n  crate: {vars: {hp: 1}, components: {Collider: {}}}\nentities:\n" + "".join(entities)
    return against_yaml_cpp(bench, make, 50_000)


def script(bench: Bench) -> Iterator[Row]:
    """a dialogue of 20,000 nodes"""
    def make(count: int) -> str:
        nodes = (f"      node{at}:\n        say: This is line {at}, and you have {{world.gold}} gold.\n"
                 "        replies:\n"
                 f"          - {{say: Go on., when: world.gold > 0, do: world.gold -= 1, to: node{(at + 1) % count}}}\n"
                 "          - {say: Farewell.}\n" for at in range(count))
        return "world: {gold: 9}\ndialogues:\n  tale:\n    nodes:\n" + "".join(nodes)
    return against_yaml_cpp(bench, make, 20_000)


def machines(bench: Bench) -> Iterator[Row]:
    """4,000 entities that each have their own shape and machine"""
    return against_yaml_cpp(bench, generated.one_offs, 4_000)


def code(bench: Bench) -> Iterator[Row]:
    """50,000 statements, where yaml-cpp has least to do"""
    def make(count: int) -> str:
        statements = (f"      - x = clamp(x * y + {at}, 0, 100)\n" for at in range(count))
        return "entities:\n  clerk:\n    vars: {x: 0, y: 1}\n    init:\n" + "".join(statements)
    return against_yaml_cpp(bench, make, 50_000)


CASES = [level, script, machines, code]
