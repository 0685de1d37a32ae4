# Making, merging and destroying entities, and what they see of each other.
rate: 10
duration: 1s
tests:
  merging_over_a_prefab:
    machines:
      first: {states: {s: {}}}
      second: {states: {s: {}}}
    prefabs:
      base:
        tags: old
        vars: {a: 1, b: a + 1}
        components: {Movement: {max_speed: 3}}
        machines: first
        init: [log 'base', send Go]
        reactions: {on: Go, do: log 'base hears'}
    entities:
      e:
        prefab: base
        tags: new
        vars: {c: b + 1, a: 10}
        components: {Movement: {velocity: [1, 0, 0]}}
        machines: second
        init: log 'own'
        reactions: {on: Go, do: log 'own hears'}
    expect:
      - finally: e.c == 12 and e.Movement.max_speed == 3 and e.velocity.x == 1 and is(e, old) and is(e, new)
      - sequence: [e log "base", e log "own", e state first *, e state second *, e log "base hears", e log "own hears"]
  each_new_entity_keeps_its_lines_together:
    world: {n: 0}
    machines:
      m: {states: {s: {enter: "log 'sees {world.n}'"}}}
    entities:
      e: {count: 2, machines: m, init: [log 'init', world.n += 1]}
    expect:
      - sequence:
          - e#1 spawn -
          - e#1 log "init"
          - e#1 state m - -> s
          - e#1 log "sees 2"
          - e#2 spawn -
          - e#2 log "init"
  initial_values_read_earlier_entities:
    world: {base: 5, chief: b}
    entities:
      a: {at: [1, 0, 0], vars: {x: position.x + world.base, friend: b}, init: x = 100}
      b: {at: a.position * 2, vars: {x: a.x + 1}, components: {Movement: {max_speed: x}}}
    expect:
      - finally: b.x == 7 and b.position.x == 2 and b.Movement.max_speed == 7 and a.friend == b and world.chief == b
  own_changes_show_at_once_and_others_at_the_next_step:
    duration: 1 tick
    machines:
      m: {states: {s: {update: [x += 1, "log '{x} {self.x} {me.x} {a.x}'"]}}}
    entities:
      a: {vars: {x: 0, me: self}, machines: m}
    expect:
      - event: a log "1 1 0 0"
  spawned_names_count_on:
    prefabs:
      rat: {vars: {n: index}, reactions: {on: Die, do: destroy}}
    entities:
      rat: {prefab: rat, count: 2}
    input:
      - do: [spawn rat, send Die to all rat]
      - {wait: 5 ticks, do: spawn rat}
    expect:
      - sequence: [rat#1 destroy, rat#2 destroy, rat#3 spawn rat, rat#4 spawn rat]
      - finally: sum(it.n for rat) == 7
  a_count_of_zero_or_one:
    prefabs: {p: {}}
    entities:
      nobody: {prefab: p, count: 0}
      lone: {prefab: p, count: 1}
    expect:
      - finally: count(p) == 1 and exists(lone#1)
  spawn_values_are_taken_now_and_replace_initial_ones:
    prefabs:
      p: {vars: {zero: 0, x: 1 / zero, y: x + 1}, components: {Collider: {}}}
    entities:
      a: {vars: {n: 1}, init: ["spawn p(x = n, position = vec(1, 2, 3), Collider.radius = 2)", n = 9]}
    expect:
      - {at: 0, check: any(p where it.y == 2 and it.position.y == 2 and it.Collider.radius == 2)}
  what_new_entities_ask_for_waits_a_tick:
    duration: 2 ticks
    prefabs:
      link: {init: [spawn link, destroy]}
    entities:
      a: {init: spawn link}
    expect:
      - always: count(link) == 1
      - sequence: [link#1 spawn link, link#1 destroy, link#2 spawn link, link#2 destroy, link#3 spawn link]
  order_of_the_lifecycle_step:
    components: {Mark: {}}
    prefabs: {p: {}, q: {}, r: {}}
    entities:
      a: {reactions: {on: Go, do: [spawn p, add Mark, destroy d, destroy c, destroy c]}}
      b: {reactions: {on: Go, do: [add Mark, remove Mark, add Mark, spawn q]}}
      c: {reactions: {on: Go, do: add Mark}}
      d: {}
    input:
      - do: [send Go to c, send Go to b, send Go to a, spawn r]
    expect:
      - sequence: [c destroy, d destroy, a add Mark, b add Mark, b remove Mark, b add Mark, r#1 *, p#1 *, q#1 *]
      - {event: c destroy, count: 1}
      - {event: c add Mark, count: 0}
  destroy_finishes_the_block_and_nothing_more:
    machines:
      m:
        states:
          s: {update: log 'late update', exit: log 'late exit', transitions: {on: Die, to: t}}
          t: {}
    entities:
      a:
        components: {Movement: {velocity: [1, 0, 0]}}
        machines: m
        reactions:
          - {on: Die, do: [destroy, {if: true, then: log 'last words'}, send Other, send Other to b]}
          - {on: [Die, Other], do: log 'late reaction'}
      b: {reactions: {on: Other, do: "log 'from {sender}'"}}
    input: {do: [send Die to a, send Other to a]}
    expect:
      - sequence: [a log "last words", a destroy, b command Other from a, b log "from none"]
      - {event: a log "late*, count: 0}
      - {event: a command *, count: 1}
      - {event: a state m s*, count: 0}
      - finally: a.position.x == 0 and a == none
  destroy_in_a_transition_enters_nothing:
    machines:
      m:
        states:
          s: {transitions: {do: destroy, to: t}}
          t: {enter: log 'entered'}
    entities:
      a: {machines: m}
    expect:
      - sequence: [a state m s -> t, a destroy]
      - {event: a log *, count: 0}
  destroy_in_init_starts_no_machine:
    machines: {m: {states: {s: {}}}}
    entities:
      a: {machines: m, init: destroy}
    expect:
      - {at: 0, check: not exists(a)}
      - {event: a state *, count: 0}
  a_victim_acts_until_step_7:
    entities:
      a: {components: {Movement: {velocity: [10, 0, 0]}}}
    input: {do: destroy a}
    expect:
      - finally: a.position.x == 1
  the_dead_are_readable_for_two_played_ticks:
    prefabs: {p: {vars: {x: 7}}}
    entities:
      e: {prefab: p, count: 1}
    input:
      - {do: destroy e#1}
      - {at: 2 ticks, do: pause}
      - {at: 7 ticks, do: resume}
    expect:
      - {at: 8 ticks, check: e#1.x == 7 and e#1 == none and count(p) == 0}
  a_reused_row_is_another_entity:
    prefabs: {p: {}}
    world: {old: none}
    entities:
      e: {prefab: p, count: 1}
    input:
      - {do: [world.old = e#1, destroy e#1]}
      - {at: 6 ticks, do: spawn p}
    watch: world.old
    expect:
      - finally: world.old == none and not any(p where it == world.old) and count(p) == 1
      - {event: world watch *, count: 1}
  world_writes_land_in_creation_order:
    duration: 1 tick
    world: {n: 1, last: none, v: [0, 0, 0], flag: false}
    entities:
      a: {init: [world.n += 2, world.last = self, "world.v += vec(1, 0, 0)"]}
      b: {init: [world.n *= 10, world.last = self, world.v.y = 4]}
      c: {count: 2, init: {if: not world.flag, then: world.flag = true}}
    expect:
      - finally: world.n == 30 and world.last == b and world.v == vec(1, 4, 0) and world.flag
  one_reading_writer_is_no_race:
    world: {n: 1}
    entities:
      a: {init: [world.n = world.n + 1, world.n += 5]}
      b: {init: "log '{world.n}'"}
    expect:
      - finally: world.n == 7
  implied_transforms:
    dialogues: {d: {nodes: {n: {}}}}
    entities:
      bare: {}
      mover: {components: {Movement: {}}}
      talker: {components: {Speaker: {dialogue: d}}}
      late: {init: add Movement}
    expect:
      - finally: not has(bare, Transform) and has(mover, Transform) and talker.scale == vec(1, 1, 1)
      - finally: has(late, Movement) and late.position == vec(0, 0, 0)
