name: flock
description: Birds that gather, align and keep apart. Measures sums over many neighbours, by everyone on every tick.
seed: 1
duration: span
params:
  size: 3000
  span: 600 ticks
  field: sqrt(size) * 5
  ceiling: 20
  sight: 7
  elbow_room: 2.5
  cruise: 6

define:
  inward(x number, limit number): 1 if x < 0 else -1 if x > limit else 0
  homeward: vec(inward(position.x, field), inward(position.y, ceiling), inward(position.z, field))

machines:
  flight:
    states:
      flying:
        update:
          - let steering = homeward * 10 + (normalize(velocity) * cruise - velocity)
          - Movement.acceleration = steering
          - neighbours = count(bird within sight)
          - if: neighbours > 0
            then:
              - let cohesion = mean(it.position for bird within sight) - position
              - let alignment = mean(it.velocity for bird within sight) - velocity
              - let separation = sum(normalize(position - it.position) for bird within elbow_room)
              - Movement.acceleration += cohesion * 0.5 + alignment * 1.5 + separation * 8

prefabs:
  bird:
    vars: {neighbours: 0}
    components:
      Movement: {max_speed: 9}
    init:
      - position = vec(random(0, field), random(0, ceiling), random(0, field))
      - velocity = vec(random(-4, 4), random(-1, 1), random(-4, 4))
    machines: [flight]

entities:
  bird: {prefab: bird, count: size}

metrics:
  neighbours: mean(it.neighbours for bird)
  speed: mean(length(it.velocity) for bird)
  x_sum: sum(it.position.x for bird)
