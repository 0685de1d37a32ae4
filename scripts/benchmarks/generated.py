"""Scenario text that is too long to keep as a file. The same arguments always give the same text."""
import random

ROOM = 16


def castle_grid(side: int) -> str:
    """The grid `castle`: rooms with a door in each wall, and pillars.

    Pillars stand only where both coordinates are odd, so every open cell can be reached.
    """
    dice = random.Random(1)

    def is_solid(x: int, z: int) -> bool:
        if x % ROOM == 0 or z % ROOM == 0:
            return x == 0 or z == 0 or ROOM // 2 not in (x % ROOM, z % ROOM)
        return x % 2 == 1 and z % 2 == 1 and dice.random() < 0.2

    rows = ("".join("#" if is_solid(x, z) else "." for x in range(side)) for z in range(side))
    return '\ngrids:\n  castle:\n    solid: "#"\n    rows: |\n' + "".join(f"      {row}\n" for row in rows)


def large_machine(groups: int, leaves: int) -> str:
    """Entities that soon spread over every leaf state of one machine. Each leaf has its own code."""
    dice = random.Random(1)

    def any_leaf() -> str:
        return f"state_{dice.randrange(groups)}_{dice.randrange(leaves)}"

    states = ""
    for group in range(groups):
        states += f"""\
      group_{group}:
        transitions:
          - {{after: "random(1, 2)", to: group_{(group + 1) % groups}}}
        states:
"""
        for leaf in range(leaves):
            states += f"""\
          state_{group}_{leaf}:
            enter: effort = random(0, 10)
            update:
              - effort += {dice.uniform(0.1, 1):.3f}
              - score += effort * {dice.uniform(-1, 1):.3f}
            transitions:
              - {{when: effort > {dice.randint(12, 30)}, to: {any_leaf()}}}
              - {{after: "random(0.1, 1)", to: state_{group}_{(leaf + 1) % leaves}}}
"""
    return f"""\
name: large machine
seed: 1
duration: 10s
params: {{size: 10000}}
machines:
  brain:
    states:
{states}
prefabs:
  thinker:
    vars: {{effort: 0, score: 0}}
    machines: [brain]
entities:
  thinker: {{prefab: thinker, count: size}}
metrics:
  score_sum: sum(it.score for thinker)
"""


def one_offs(size: int) -> str:
    """Entities of which no two share a set of vars or a machine."""
    dice = random.Random(1)
    machines, entities = "", ""
    for number in range(size):
        names = [f"{stem}_{number}" for stem in ("heat", "load", "wear", "fuel")[:dice.randint(1, 4)]]
        phases = dice.randint(2, 5)
        machines += f"  routine_{number}:\n    states:\n"
        for phase in range(phases):
            var, other, step = dice.choice(names), dice.choice(names), f"{dice.uniform(0.1, 2):.2f}"
            update = dice.choice([f"+= {step}", f"-= {step}", f"= {other} * 0.5 + {step}", f"+= abs({other}) * dt"])
            machines += f"""\
      phase_{phase}:
        update: {var} {update}
        transitions:
          - {{when: abs({var}) > {dice.randint(20, 90)}, do: {var} = 1, to: phase_{dice.randrange(phases)}}}
          - {{after: "random(0.2, 2)", do: cycles += 1, to: phase_{(phase + 1) % phases}}}
"""
        entities += f"""\
  device_{number}:
    tags: [device]
    vars: {{cycles: 0, {", ".join(f"{name}: {dice.randint(1, 9)}" for name in names)}}}
    machines: [routine_{number}]
"""
    return f"""\
name: one-offs
seed: 1
duration: 10s
params: {{size: {size}}}
machines:
{machines}
entities:
{entities}
expect:
  - finally: count(device) == size
metrics:
  cycles: sum(it.cycles for device)
"""
