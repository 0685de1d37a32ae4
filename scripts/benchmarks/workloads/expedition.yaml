name: expedition
description: A delver clears rooms, drinks and shops until the exit or death. Measures tuning with many params.
rate: 2
duration: 10min
until: delver.hp <= 0 or delver.room > rooms
params:
  health: {default: 100, min: 50, max: 250, step: 5}
  attack: {default: 10, min: 5, max: 25}
  aim: {default: 0.75, min: 0.5, max: 0.95}
  monster_health: {default: 30, min: 15, max: 70}
  monster_attack: {default: 7, min: 3, max: 14}
  growth: {default: 0.08, min: 0, max: 0.2}
  healing: {default: 30, min: 10, max: 60, step: 5}
  price: {default: 25, min: 10, max: 60, step: 1}
  rooms: {default: 12, choices: [8, 10, 12, 14, 16]}
  rest: {default: 3s, min: 1s, max: 8s}

machines:
  delve:
    states:
      fight:
        enter: monster = monster_health * (1 + growth * room) * random(0.7, 1.3)
        update:
          - {if: chance(aim), then: "monster -= attack * random(0.5, 1.5)"}
          - {if: monster > 0 and chance(0.6), then: "hp -= monster_attack * (1 + growth * room) * random(0.5, 1.5)"}
        transitions:
          - when: monster <= 0
            do: [room += 1, "gold += random_int(5, 25)"]
            to: camp
      camp:
        update:
          if: gold >= price and hp <= health - healing
          then: [gold -= price, hp += healing]
        transitions:
          - {after: rest, to: fight}

entities:
  delver:
    vars: {hp: health, gold: 0, room: 1, monster: 0}
    machines: [delve]

metrics:
  escaped: delver.hp > 0
  seconds: time

goals:
  - {mean: escaped, is: 0.7, within: 0.04}
  - {mean: seconds, where: escaped, is: 90s, within: 3s}
