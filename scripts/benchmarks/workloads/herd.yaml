name: herd
description: Everyone moves, changes state and has values that change. Measures the report.
duration: 10000 ticks
params: {size: 1000, field: 60}

machines:
  grazing:
    states:
      eat:
        enter: velocity = vec(0, 0, 0)
        update: fullness += dt
        transitions: {after: "random(0.5, 3)", to: wander}
      wander:
        enter: velocity = rotate(vec(2, 0, 0), random(0, 360))
        update: fullness -= dt
        transitions:
          - {when: length(position) > field, to: return}
          - {after: "random(1, 4)", to: eat}
      return:
        enter: velocity = normalize(position) * -4
        transitions: {after: 2s, to: eat}

prefabs:
  cow:
    vars: {fullness: 0}
    components: {Movement: {}, Collider: {radius: 0.6}}
    init: position = rotate(vec(field * sqrt(random(0, 1)), 0, 0), random(0, 360))
    machines: grazing

entities:
  cow: {prefab: cow, count: size}

watch: ["count(cow where in_state(it, eat))"]
