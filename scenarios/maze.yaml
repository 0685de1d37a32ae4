# A maze chase. The runner goes for the nearest pellet, by path; two ghosts hunt it,
# and run home while a power pellet lasts. The middle row is a tunnel that wraps round.
name: maze chase
rate: 10
duration: 2min
until: world.caught or not any(food)
params:
  ghost_pace: {default: 0.5s, min: 0.2s, max: 1s, step: 0.1s}
  fright: 1.2s
world:
  score: 0
  caught: false

grids:
  maze:
    wrap: x
    place: {".": pellet, o: power_pellet}
    rows: |
      ###########
      #o..   ..o#
      #.## # ##.#
      -         -
      #.## # ##.#
      #o..   ..o#
      ###########

define:
  steps_to(spot vec): path_length(maze, position, spot)

actions:
  # Everybody hops from cell to cell, so paths and contacts are exact.
  hop_toward(spot vec): position = wrapped(maze, path_step(maze, position, spot))

machines:
  forage:
    states:
      running:
        transitions:
          - after: 0.2s
            when: any(food)
            do:
              - let meal = best(steps_to(it.position) for food)
              - run hop_toward(meal.position)
  haunt:
    states:
      loose:
        # One rule for both inner states. A second pellet starts the fright afresh.
        transitions:
          - on: Fright
            to: fleeing
        states:
          hunting:
            transitions:
              - on: Touch
                do: world.caught = true
              - after: ghost_pace
                do: run hop_toward(runner.position)
          fleeing:
            transitions:
              - on: Touch
                do: world.score += 200
                to: eaten
              - after: fright
                to: hunting
              - after: 2 * ghost_pace
                do: run hop_toward(home)
      eaten:
        enter: position = home
        transitions:
          - after: 5s
            to: hunting

prefabs:
  nosy:
    components:
      Collider: {radius: 0.3, with: player, sensor: true}
  pellet:
    extends: nosy
    tags: [food]
    reactions:
      - on: Touch
        do: [world.score += 10, destroy]
  power_pellet:
    extends: nosy
    tags: [food]
    reactions:
      - on: Touch
        do: [world.score += 50, send Fright to all ghost, destroy]
  ghost:
    extends: nosy
    vars: {home: position}
    machines: [haunt]

entities:
  runner:
    tags: [player]
    at: [5, 0, 5]
    components:
      Collider: {radius: 0.3}
    machines: [forage]
  red: {prefab: ghost, at: [5, 0, 1]}
  blue: {prefab: ghost, at: [5, 0, 3]}

watch: [world.score]

expect:
  - trace: maze.trace
    only: ["* state haunt *", "world watch *"]
  - never: solid(maze, runner.position) or any(ghost where solid(maze, it.position))
  - at: 0
    check: count(food) == 16 and path_length(maze, vec(1, 0, 3), vec(9, 0, 3)) == 3
  - sequence:
      - power_pellet#* destroy
      - red state haunt hunting -> fleeing
      - red state haunt fleeing -> eaten
      - blue state haunt fleeing -> hunting
  - finally: not world.caught and not any(food)

metrics:
  cleared: not any(food)
  score: world.score
