# Scenes, pauses, overlays, the input script and expectations.
rate: 10
duration: 1s
tests:
  order_of_a_switch:
    prefabs: {p: {}}
    machines: {m: {states: {s: {exit: log 'state exit'}}}}
    entities: {keeper: {init: spawn p}}
    scenes:
      one: {entities: {a: {}}, machines: m, init: log 'init', update: [scene one, scene two], exit: "log 'exit {exists(a)}'"}
      two: {entities: {b: {init: log 'b'}}, init: "log '{tick} {count(p)} {exists(keeper)}'"}
    expect:
      - sequence:
          - keeper spawn -
          - a spawn -
          - world scene one init
          - world log "init"
          - world state m - -> s
          - p#1 spawn p
          - world scene one exit
          - world log "exit true"
          - a destroy
          - p#1 destroy
          - b log "b"
          - world scene two init
          - world log "2 0 true"
          - world scene two exit
      - {event: b destroy, count: 0}
  a_scene_starts_afresh:
    world: {first: 0}
    scenes:
      one:
        vars: {frames: 0}
        entities: {a: {vars: {roll: "random(0, 1)"}}}
        update: [frames += 1, "log '{frames} {scene_time}'", {if: tick == 2, then: [world.first = a.roll, scene one]}]
    expect:
      - {event: world log "1 0.1", count: 2}
      - finally: a.roll != world.first
  a_pause_stays_across_a_switch:
    scenes:
      one: {}
      two: {update: log 'updated', render: log 'drawn', entities: {a: {init: log 'made'}}}
    input: {do: [pause, pause, scene two]}
    expect:
      - finally: paused and in_scene(two) and time == 0 and tick == 10
      - {event: world pause, count: 1}
      - {event: world log "updated", count: 0}
      - {event: world log "drawn", count: 9}
      - event: a log "made"
  a_pause_in_mid_tick_lets_the_tick_finish:
    machines: {m: {states: {s: {update: n += 1}}}}
    entities:
      a: {vars: {n: 0}, machines: m, reactions: {on: Go, do: [pause, "log '{paused}'"]}}
    input: {at: 2 ticks, do: send Go to a}
    expect:
      - finally: a.n == 2 and time == 0.2
      - event: a log "false"
  a_pause_at_tick_0:
    scenes: {one: {init: pause, keys: {p: resume}}}
    input: {at: 4 ticks, press: p}
    expect:
      - {at: 3 ticks, check: time == 0}
      - {at: 4 ticks, check: time == 0.1}
  commands_wait_through_a_pause_and_lifecycle_does_not:
    prefabs: {p: {}}
    entities:
      a: {vars: {cool: timer(0.3s)}, reactions: {on: Go, do: "log '{tick}'"}}
    input:
      - {do: [pause, send Go to a, spawn p]}
      - {at: 5 ticks, do: resume}
    expect:
      - {at: 1 tick, check: any(p)}
      - event: a log "5"
      - {at: 6 ticks, check: not done(a.cool)}
      - {at: 7 ticks, check: done(a.cool)}
  input_sees_the_time_before_it_advances:
    scenes: {one: {keys: {k: "log 'key {time}'"}, update: "log 'update {time}'"}}
    input: {at: 3 ticks, press: k, do: "log 'input {tick} {time}'"}
    expect:
      - sequence: [world log "input 3 0.2", world log "key 0.2", world log "update 0.3"]
  scenes_assign_at_once:
    duration: 1 tick
    world: {n: 0}
    entities: {a: {vars: {x: 0}}}
    scenes: {one: {update: [a.x = 4, world.n = a.x, world.n += world.n, "log '{world.n}'"]}}
    expect:
      - event: world log "8"
  finally_and_metrics_come_before_the_exit:
    world: {n: 0}
    scenes: {one: {update: {if: tick == 3, then: [quit, quit, scene two]}, exit: world.n = 1}, two: {}}
    expect:
      - finally: world.n == 0 and tick == 3
      - {event: world quit, count: 1}
      - {event: world scene two *, count: 0}
  until_may_hold_at_tick_0:
    until: true
    expect: {finally: tick == 0}
  a_duration_is_rounded_up:
    duration: 0.21s
    expect: {finally: tick == 3}
  an_overlay_alone_is_updated:
    machines: {blink: {states: {on: {transitions: {after: 0.2s, do: "log 'blink {tick}'", to: off}}, off: {}}}}
    scenes:
      level: {update: "log 'level {scene_time}'", keys: {x: open menu}, render: "log 'drawn {tick}'"}
      menu: {machines: blink, update: "log 'menu {scene_time}'", keys: {x: close}}
    input: [{at: 2 ticks, press: x}, {at: 6 ticks, press: x}]
    expect:
      - sequence:
          - world log "level 0.2"
          - world pause
          - world scene menu init
          - world log "menu 0.1"
          - world log "blink 4"
          - world log "menu 0.4"
          - world scene menu exit
          - world resume
          - world log "level 0.3"
      - {event: world log "drawn 3", count: 0}
      - {at: 4 ticks, check: paused and in_scene(menu) and in_scene(level)}
  a_switch_closes_the_overlay_first:
    scenes: {level: {init: open menu}, menu: {update: scene over}, over: {}}
    expect:
      - sequence: [world scene menu exit, world resume, world scene level exit, world scene over init]
      - finally: not paused
  a_switch_overrules_an_earlier_open:
    scenes: {level: {init: [open menu, scene over]}, menu: {}, over: {}}
    expect:
      - finally: in_scene(over) and not paused
      - {event: world scene menu *, count: 0}
  the_end_closes_the_overlay_first:
    scenes: {level: {init: open menu}, menu: {}}
    expect:
      - sequence: [world scene menu exit, world scene level exit]
  a_scene_entity_is_none_outside_its_scene:
    scenes:
      one: {update: {if: tick == 2, then: scene two}}
      two: {entities: {a: {vars: {x: 1}}}, update: {if: tick == 5, then: scene three}}
      three: {}
    expect:
      - {at: 2 ticks, check: not exists(a)}
      - {always: a.x == 1, in: two}
      - finally: a == none and a.x == 1
  input_steps_share_a_tick_unless_they_wait:
    input:
      - {at: 0, do: "log 'a {tick}'"}
      - {hold: k, do: "log 'b {tick}'"}
      - {wait: 2 ticks, press: j, do: "log 'c {tick}'"}
      - {at: 1 tick, do: "log 'd {tick}'"}
      - {wait: 1 tick, at: 6 ticks, when: tick > 6, by: 7 ticks, release: k, do: "log 'e {tick}'"}
    expect:
      - sequence: [world log "a 1", world log "b 1", world log "c 3", world key j up, world log "d 4", world log "e 7"]
      - {at: 1 tick, check: held(k) and pressed(k)}
      - {at: 2 ticks, check: held(k) and not pressed(k)}
      - {at: 7 ticks, check: not held(k)}
  keys_come_up_together_in_the_order_of_the_script:
    scenes: {one: {keys: {a: [], b: []}}}
    input: [{hold: b, for: 3 ticks}, {wait: 1 tick, hold: a, for: 2 ticks}]
    expect:
      - sequence: [world key b up, world key a up]
  expectations_at_their_limits:
    expect:
      - {eventually: tick == 5, by: 0.5s}
      - {eventually: tick == 0}
      - {at: 1s, check: tick == 10}
      - {whenever: tick % 4 == 1, then: tick % 4 == 3, within: 2 ticks}
      - {whenever: tick >= 2, then: tick == 2}
      - {event: "*", max: 0}
