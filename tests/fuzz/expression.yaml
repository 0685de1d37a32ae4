# The world that fuzzed code and requests act on. It has one of everything, and its `watch` and `tried` are seeds.
rate: 10
params: {reach: 3}
tables:
  Item:
    potion: {price: 10, label: {text: Potion}}
    fuse: {price: 25, label: {text: Fuse}}
world: {score: 0, motto: {text: calm}, stock: {per: Item, value: 1}}
commands:
  Hit: {damage: number}
define:
  toward(e entity): normalize(e.position - position)
grids:
  cellar: {rows: "#####\n#...#\n#.#.#\n#####", wrap: x}
components:
  Gun: {fields: {ammo: 6}, commands: {fire: {args: {shots: number}, do: ammo -= shots}}}
machines:
  mood:
    states:
      calm: {transitions: {on: Hit, to: angry}}
      angry: {transitions: {after: 0.3s, to: calm}}
dialogues:
  chat:
    nodes:
      hail:
        say: {text: "{world.score} so far", for: 0.1s}
        replies: [{id: again, once: true, to: hail}, {id: bye}]
prefabs:
  rat:
    tags: pest
    at: [index, 0, 1]
    vars: {hp: 3}
    components: {Movement: {velocity: [0, 0, 1]}, Collider: {}}
    machines: mood
entities:
  hero:
    at: [1, 0, 1]
    vars: {hp: 10, alive: true, motto: {text: onward}, foe: none, item: Item.fuse, bag: {per: Item, value: 0}}
    components:
      Gun: {}
      Movement: {}
      Animation: {clips: {wave: 0.2s}}
      Controller: {press: {space: Hit(1)}}
      DialogueController: {}
    machines: mood
    reactions: {on: Hit, do: [hp -= damage, send Hit(1) to all pest within reach after 0.5s]}
  elder: {components: {Speaker: {dialogue: chat}, Camera: {}}}
  rat: {prefab: rat, count: 3}
scenes:
  town: {}
  menu: {}
actions:
  tried:
    - foe = nearest(rat within reach where it.hp > 0)
    - foe = pick(it.hp for pest)
    - bag[next(item)] += random_int(1, 6)
    - world.stock[item] -= 1
    - motto = '{motto} at {position} with {item.label}'
    - velocity = toward(rat#2) * random(1, 2)
    - position = random_cell(cellar, self, 2)
    - push Gun.fire(2)
    - push Animation.play('wave')
    - push DialogueController.talk(elder)
    - send Hit(hp) to all rat where in_state(it, calm) after 1 tick
    - spawn rat(hp = 2, Movement.max_speed = 1)
    - add Collider(radius = 6)
    - remove Gun
    - destroy rat#1
    - open menu
    - scene town
watch:
  - sum(it.price * hero.bag[it] for Item) % 7
  - path_length(cellar, hero, vec(3, 0, 2)) + length(path_step(cellar, hero, rat#1))
  - clear(cellar, hero, elder) and not solid(cellar, wrapped(cellar, vec(9, 0, 1)))
  - best(distance(it, hero) for pest) if any(rat) else none
  - lerp(1, pow(2, sin(30)), clamp(time, 0, 1)) / atan2(1, 2)
  - done(timer(2s)) or has(hero, Gun) or held(space) or in_scene(menu)
