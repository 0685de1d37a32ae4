name: colliders
description: Balls that drift through each other in a walled field, as dense at any size. Measures contacts.
seed: 1
duration: 10s
params: {size: 50000, field: sqrt(size) * 3}

machines:
  bounce:
    states:
      rolling:
        update:
          - if: (position.x < 0 and velocity.x < 0) or (position.x > field and velocity.x > 0)
            then: velocity = vec(-velocity.x, 0, velocity.z)
          - if: (position.z < 0 and velocity.z < 0) or (position.z > field and velocity.z > 0)
            then: velocity = vec(velocity.x, 0, -velocity.z)

prefabs:
  ball:
    vars: {touches: 0, touching: 0}
    components:
      Movement: {}
      Collider: {radius: 0.5}
    init:
      - position = vec(random(0, field), 0, random(0, field))
      - velocity = vec(random(-4, 4), 0, random(-4, 4))
    machines: [bounce]
    reactions:
      - on: Touch
        do: [touches += 1, touching += 1]
      - {on: Leave, do: touching -= 1}

entities:
  ball: {prefab: ball, count: size}

metrics:
  touches: sum(it.touches for ball)
  touching: sum(it.touching for ball)
