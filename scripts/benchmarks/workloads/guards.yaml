# The benchmark appends the 256 by 256 grid `castle`.
name: guards
description: Every tick, each guard tests its line of sight and follows a path. Measures grids.
seed: 1
duration: 10s
params: {size: 10000, thieves: 16}

tables:
  Side:
    north: {offset: [0, 0, -1]}
    west: {offset: [-1, 0, 0]}
    south: {offset: [0, 0, 1]}
    east: {offset: [1, 0, 0]}

machines:
  sneak:
    states:
      sneaking:
        transitions:
          - after: 0.5s
            do:
              - let side = pick(1 for Side where not solid(castle, position + it.offset))
              - position += side.offset
  hunt:
    states:
      hunting:
        update:
          - seeing = clear(castle, position, quarry.position)
          - sightings += 1 if seeing else 0
          - position = move_toward(position, path_step(castle, position, quarry.position), (6 if seeing else 3) * dt)

prefabs:
  dweller:
    components: {Transform: {}}
    init: position = random_cell(castle, vec(random(2, 253), 0, random(2, 253)), 3)
  thief:
    extends: dweller
    vars: {slot: index - 1}
    machines: [sneak]
  guard:
    extends: dweller
    vars: {quarry: none, seeing: false, sightings: 0}
    init: quarry = best(abs(it.slot - index % thieves) for thief)
    machines: [hunt]

entities:
  thief: {prefab: thief, count: thieves}
  guard: {prefab: guard, count: size}

metrics:
  sightings: sum(it.sightings for guard)
  x_sum: sum(it.position.x for guard)
