"""The same behaviour, worded in other ways, must give the same metrics in about the same time."""
from collections.abc import Iterator

from ..bench import WORKLOADS, Bench
from ..process import BenchError
from ..table import Row, figure, same_metrics, timing

TOLERANCE = 1.25

Edits = dict[str, str]  # each text of the workload, and what replaces it


def declaring(section: str) -> Edits:
    return {"\nprefabs:": f"\n{section}\nprefabs:"}


CROWD: dict[str, Edits] = {
    "pos = pos + step": {"pos += step": "pos = pos + step", "step = -step": "step *= -1"},
    "operands swapped": {"pos += step": "pos = step + pos", "abs(pos) > border": "border < abs(pos)"},
    "a guard of two tests": {"abs(pos) > border": "pos > border or pos < -border"},
    "a negated guard": {"abs(pos) > border": "not (abs(pos) <= border)"},
    "through let": {"pos += step": "[let ahead = pos + step, pos = ahead]"},
    "through self": {"pos += step": "self.pos += self.step", "abs(pos)": "abs(self.pos)"},
    "through define": {
        "pos += step": "pos = ahead", "abs(pos) > border": "outside(pos)",
        **declaring("define: {ahead: pos + step, outside(x number): abs(x) > border}")},
    "through an action": {"pos += step": "run advance(step)", **declaring("actions: {advance(by number): pos += by}")},
    "as a component": {
        "pos += step": "Walker.pos += Walker.step", "abs(pos)": "abs(Walker.pos)", "it.pos": "it.Walker.pos",
        "step = -step": "Walker.step = -Walker.step", "vars: {pos: 0, step: 1}": "components: {Walker: {}}",
        **declaring("components: {Walker: {fields: {pos: 0, step: 1}}}")},
    "the border as a var": {"> border": "> leash", "step: 1}": "step: 1, leash: border}"},
}

SKIRMISH: dict[str, Edits] = {
    "hp = hp - amount": {"hp -= amount": "hp = hp - amount", "hp += 10 * dt": "hp = hp + dt * 10"},
    "operands swapped": {
        "it.team != team": "team != it.team", "distance(self, target) > 20": "20 < distance(target, self)",
        "distance(self, target) < 2": "2 > distance(target, self)", "hp < 25": "25 > hp"},
    "other guards": {"it.team != team": "it.team == 1 - team", "exists(target)": "target != none"},
    "distances as lengths": {"distance(self, target)": "length(target.position - position)"},
    "through define": {
        "it.team != team": "hostile(it)", "distance(self, target)": "gap",
        "normalize(target.position - position)": "toward(target)",
        **declaring("define:\n  hostile(e entity): e.team != team\n  gap: distance(self, target)\n"
                    "  toward(e entity): normalize(e.position - position)")},
    "health as a component": {
        "hp: 100, ": "", "hp <": "Health.hp <", "hp +=": "Health.hp +=", "hp -=": "Health.hp -=",
        "hp = 100": "Health.hp = 100", "it.hp": "it.Health.hp", "Movement: {}": "Movement: {}, Health: {}",
        **declaring("components: {Health: {fields: {hp: 100}}}")},
    "movement as its own component": {
        "velocity =": "Legs.speed =", "Movement: {}": "Legs: {}",
        **declaring("components: {Legs: {fields: {speed: [0, 0, 0]}, update: position += speed * dt}}")},
    "teams as a table": {
        "team: 0": "team: Team.red", "team: 1": "team: Team.blue", **declaring("tables: {Team: [red, blue]}")},
    "sight as a var": {"within 12": "within sight", "hp: 100,": "hp: 100, sight: 12,"},
    "best for nearest": {"nearest(soldier": "best(distance(self, it) for soldier"},
}


def reworded(text: str, edits: Edits) -> str:
    for old, new in edits.items():
        if old not in text:
            raise BenchError(f"the workload no longer says '{old}'")
        text = text.replace(old, new)
    return text


def compare(bench: Bench, workload: str, wordings: dict[str, Edits]) -> Iterator[Row]:
    original = WORKLOADS / f"{workload}.yaml"
    others = [bench.write(f"{number}.yaml", reworded(original.read_text(), edits))
              for number, edits in enumerate(wordings.values())]
    first, *rest = bench.measure(*(bench.simulate(path) for path in (original, *others)))
    yield timing("as first written", first)
    for name, measured in zip(wordings, rest):
        yield figure(name, measured.seconds / first.seconds, "x the time", at_most=TOLERANCE)
        yield same_metrics(measured, first)


def crowd(bench: Bench) -> Iterator[Row]:
    """the crowd, worded in other ways"""
    return compare(bench, "crowd", CROWD)


def skirmish(bench: Bench) -> Iterator[Row]:
    """the skirmish, worded in other ways"""
    return compare(bench, "skirmish", SKIRMISH)


CASES = [crowd, skirmish]
