name: projectiles
description: Each turret fires every tick, and a shot flies for 20 ticks. Measures spawning and destroying.
seed: 1
duration: 10s
params: {size: 100000, range: 20}
world: {spent: 0}

machines:
  firing:
    states:
      sweeping:
        update:
          - aim = rotate(aim, 3)
          - spawn shot(position = position, velocity = aim * 40, flight = range * dt)
  flying:
    states:
      airborne:
        transitions:
          - after: flight
            do: [world.spent += 1, destroy]

prefabs:
  turret:
    at: [index % 100, 0, floor(index / 100)]
    vars:
      aim: rotate(vec(1, 0, 0), random(0, 360))
    machines: [firing]
  shot:
    # Those in the air at the start are of every age, so the turnover is steady from the first tick.
    vars: {flight: (index % range + 1) * dt}
    components:
      Movement: {velocity: [40, 0, 0]}
    machines: [flying]

entities:
  turret: {prefab: turret, count: size / range}
  shot: {prefab: shot, count: size}

expect:
  - finally: count(shot) == size

metrics:
  spent: world.spent
  x_sum: sum(it.position.x for shot)
