# Tables, named code, control flow and grids.
rate: 10
duration: 3 ticks
tables:
  Stage: [start, middle, done]
  Item:
    potion: {price: 10, label: {text: Potion}, from: Stage.start}
    fuse: {price: 5 * markup, label: {text: Fuse}, from: Stage.done}
params: {markup: 5}
grids:
  yard:
    rows: |
      .....
      .#...
      ...#.
      ..#.#
  ring: {wrap: x, rows: ["..#..", "#####"]}
tests:
  a_first_row_may_use_a_later_one:
    tables:
      Price:
        elixir: {gold: Price.potion.gold * 2}
        potion: {gold: 10}
    expect: {finally: Price.elixir.gold == 20}
  an_argument_hides_an_entity:
    machines: {gait: {states: {walk: {}}}}
    define: {walks(hero entity): "in_state(hero, walk)"}
    entities: {hero: {}, guard: {machines: gait}}
    expect: {finally: walks(guard) and not walks(hero)}
  rows:
    commands: {Buy: {item: Item}}
    entities:
      a:
        vars: {bag: {per: Item, value: 1, fuse: 2}}
        init: send Buy(Item.fuse)
        reactions: {on: Buy, do: ["bag[item] += item.price", "log '{item} {item.label} {item.from}'"]}
    expect:
      - sequence: [a command Buy(fuse), a log "fuse Fuse done"]
      - finally: a.bag[Item.fuse] == 27 and sum(a.bag[it] for Item) == 28
      - finally: next(Stage.done) == Stage.start and Stage.middle < Stage.done and best(-it.price for Item) == Item.fuse
  cells_follow_params:
    params: {markup: 2}
    expect: {finally: Item.fuse.price == 10}
  cells_are_overridden_like_params:
    params: {Item.fuse.price: 30}
    expect: {finally: Item.fuse.price == 30}
  per_variables_of_the_world_and_of_components:
    world: {sold: {per: Item, value: 0}}
    components: {Pack: {fields: {spots: {per: Stage, value: [0, 0, 0]}}, update: "spots[Stage.done].x += 1"}}
    entities:
      a: {count: 2, components: {Pack: {}}, init: "world.sold[Item.fuse] += index"}
    expect:
      - finally: world.sold[Item.fuse] == 3 and a#1.Pack.spots[Stage.done] == vec(3, 0, 0)
  arguments_are_evaluated_once_and_may_hide:
    define:
      gap(x number): x - x
      twice: x * 2
    actions:
      bump(x number): [n += 1, "log '{x} {twice}'"]
    entities:
      a:
        vars: {x: 50, n: 1}
        init: [run bump(n), "log '{gap(random(0, 1))} {twice}'"]
    expect:
      - sequence: [a log "1 2", a log "0 100"]
  host_stand_ins:
    host:
      danger(n number): n * 2
      honk: [log 'honk']
    entities:
      a: {init: [call honk, "log '{danger(2)}'"]}
    expect:
      - sequence: [a log "honk", a log "4"]
  repeat_and_match:
    entities:
      a:
        vars: {n: 3, total: 0}
        init:
          - {repeat: n, do: [n += 1, {repeat: 2, do: total += i}, total += 10 * i]}
          - {repeat: -1, do: total = 0}
          - {match: n, cases: {6: [n = 7, log 'six'], 7: log 'wrong'}, else: log 'wrong'}
          - {match: n, cases: {-1: log 'wrong'}}
    expect:
      - finally: a.total == 33
      - {event: a log *, count: 1}
  pick_skips_what_weighs_nothing:
    seeds: 1..5
    prefabs: {p: {vars: {w: 0}}}
    entities:
      light: {prefab: p}
      a: {vars: {item: Item.potion, who: self}, init: [item = pick(it.price - 10 for Item), who = pick(it.w for p)]}
    expect:
      - finally: a.item == Item.fuse and a.who == none
  cells:
    expect:
      - finally: cell(yard, vec(0.5, 9, 1.49)) == '#' and cell(yard, vec(1.5, 0, 1)) == '.'
      - finally: not solid(yard, vec(-0.5, 0, 0)) and solid(yard, vec(-0.51, 0, 0)) and solid(yard, vec(4.5, 0, 0))
      - finally: wrapped(ring, vec(4.5, 2, 0)) == vec(-0.5, 2, 0) and wrapped(ring, vec(-1, 0, 0)) == vec(4, 0, 0)
      - finally: solid(ring, vec(7, 0, 0)) and solid(ring, vec(0, 0, -1))
  sight:
    expect:
      - finally: clear(yard, vec(0, 0, 0), vec(4, 0, 0)) and clear(yard, vec(0, 0, 0), vec(0, 0, 0))
      - finally: not clear(yard, vec(0, 0, 1), vec(1, 0, 0)) and not clear(yard, vec(0, 0, 0.5), vec(4, 0, 0.5))
      - finally: not clear(yard, vec(1, 0, 1), vec(1, 0, 1))
  paths:
    expect:
      - finally: path_length(yard, vec(0, 0, 0), vec(2, 0, 2)) == 4 and path_length(yard, vec(0, 0, 0), vec(0.2, 0, 0)) == 0
      - finally: path_length(yard, vec(0, 0, 0), vec(3, 0, 3)) == -1 and path_length(yard, vec(0, 0, 0), vec(1, 0, 1)) == -1
      - finally: path_step(yard, vec(0, 0, 0), vec(2, 0, 2)) == vec(0, 0, 1)
      - finally: path_step(yard, vec(2, 0, 2), vec(0, 0, 0)) == vec(2, 0, 1)
      - finally: path_step(yard, vec(0.1, 0, 0), vec(3, 0, 3)) == vec(0.1, 0, 0)
      - finally: path_step(yard, vec(0.1, 0, 0), vec(0.3, 1, 0)) == vec(0.3, 1, 0)
      - finally: path_length(ring, vec(1, 0, 0), vec(3, 0, 0)) == 3
  random_cells:
    entities:
      a:
        vars:
          only: random_cell(yard, vec(3, 0, 3), 1)
          neither: random_cell(yard, vec(1.1, 0, 1), 0.2)
    expect:
      - finally: a.only == vec(3, 0, 3) and a.neither == vec(1.1, 0, 1)
  placing:
    grids: {g: {place: {o: coin, é: gem}, rows: [".éo", "o.."]}}
    prefabs: {coin: {vars: {x: position.x}}, gem: {}}
    entities: {coin: {prefab: coin, count: 1, at: [9, 0, 0]}}
    scenes: {one: {update: scene one}}
    expect:
      - sequence: [coin#1 spawn coin, gem#1 spawn gem, coin#2 spawn coin, coin#3 spawn coin]
      - finally: sum(it.x for coin) == 11
