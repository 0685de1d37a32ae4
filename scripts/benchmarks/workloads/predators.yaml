name: predators
description: Foxes hunt rabbits, and both breed and die. Measures searches among entities that come and go.
seed: 1
duration: span
params: {size: 5000, span: 3600 ticks, field: sqrt(size) * 6}
world: {births: 0, eaten: 0, deaths: 0}
commands:
  Meal: {amount: number}

actions:
  roam(speed number):
    - velocity = normalize(vec(random(-1, 1), 0, random(-1, 1))) * speed

components:
  Life:
    fields: {energy: "random(40, 90)", hunger: 1, years: "random(20, 60)"}
    update:
      - energy -= hunger * dt
      - years -= dt
      - if: energy <= 0 or years <= 0
        then: [world.deaths += 1, destroy]
  Fence:
    update: position = vec(clamp(position.x, 0, field), 0, clamp(position.z, 0, field))

machines:
  rabbit:
    states:
      calm:
        update: threat = nearest(fox within 5)
        transitions:
          - {when: exists(threat), to: flee}
        states:
          hop:
            enter: run roam(2)
            transitions:
              - after: random(0.5, 2)
                to: graze
          graze:
            enter:
              - velocity = vec(0, 0, 0)
              - grass = 16 / (1 + count(rabbit within 5))
            update: Life.energy += grass * dt
            transitions:
              - when: Life.energy >= 100
                do:
                  - Life.energy -= 40
                  - world.births += 1
                  - spawn rabbit(position = position)
                to: hop
              - after: random(1, 3)
                to: hop
      flee:
        enter: velocity = normalize(position - threat.position) * 5
        transitions:
          - {after: 1s, to: calm}
  fox:
    states:
      prowl:
        enter: run roam(3)
        update: prey = nearest(rabbit within 10)
        transitions:
          - {when: exists(prey), to: chase}
          - after: random(1, 3)
            to: prowl
      chase:
        update: velocity = normalize(prey.position - position) * 7
        transitions:
          - {when: not exists(prey), to: prowl}
          - when: distance(self, prey) < 0.5
            do: send Caught to prey
            to: rest
          - {after: 3s, to: rest}
      rest:
        enter: velocity = vec(0, 0, 0)
        transitions:
          - when: Life.energy >= 150
            do:
              - Life.energy -= 80
              - world.births += 1
              - spawn fox(position = position)
          - after: random(2, 5)
            to: prowl

prefabs:
  animal:
    at: ["random(0, field)", 0, "random(0, field)"]
    components: {Life: {}, Fence: {}, Movement: {}}
  rabbit:
    extends: animal
    vars: {threat: none, grass: 0}
    machines: [rabbit]
    reactions:
      - on: Caught
        do:
          - send Meal(Life.energy / 2) to sender
          - world.eaten += 1
          - destroy
  fox:
    extends: animal
    vars: {prey: none}
    components:
      Life: {hunger: 2.5}
    machines: [fox]
    reactions:
      - {on: Meal, do: Life.energy += amount}

entities:
  rabbit: {prefab: rabbit, count: size}
  fox: {prefab: fox, count: floor(size / 16)}

metrics:
  rabbits: count(rabbit)
  foxes: count(fox)
  births: world.births
  eaten: world.eaten
  deaths: world.deaths
  rabbit_x_sum: sum(it.position.x for rabbit)
  fox_energy: sum(it.Life.energy for fox)
