# Queues, reactions, delayed commands and components.
rate: 10
duration: 1s
tests:
  pushes_then_dos_then_machines:
    machines:
      m: {states: {s: {transitions: {on: Go, when: n == 1, to: t}}, t: {}}}
    entities:
      a:
        vars: {n: 0}
        components: {Animation: {}}
        machines: m
        reactions:
          - {on: Go, push: Animation.hide, do: [n = 1, log 'first']}
          - {on: Go, when: n == 0, push: Animation.flip(n == 0), do: log 'second'}
          - {on: Go, when: n == 1, do: log 'never'}
    input: {do: send Go to a}
    expect:
      - sequence: [a push Animation.hide, a push Animation.flip(true), a log "first", a log "second", a state m s -> t]
      - {event: a log "never", count: 0}
  own_sends_join_the_back_of_the_drain:
    entities:
      a:
        reactions:
          - {on: One, do: [send Later to self, send Three]}
          - {on: [Two, Three, Later], do: "log '{tick} {sender}'"}
    input: {do: [send One to a, send Two to a]}
    expect:
      - sequence: [a command Two, a log "1 none", a command Three, a log "1 a", a command Later, a log "2 a"]
  sends_are_queued_by_sender:
    commands: {Note: {n: number, word: text, flag: bool, who: entity, spot: vec}}
    entities:
      a: {init: "send Note(1, 'x y', true, self, vec(1, 2, 3)) to c"}
      b: {init: ["send Note(2, '', false, none, vec(0, 0, 0)) to c", send Ping to none]}
      c: {init: send Ping, reactions: {on: [Ping, Note], do: []}}
    expect:
      - sequence:
          - c command Ping
          - c command Note(1, "x y", true, a, (1, 2, 3)) from a
          - c command Note(2, "", false, none, (0, 0, 0)) from b
  a_command_is_traced_by_an_entity_that_ignores_it:
    entities:
      a: {}
      b: {reactions: {on: Go, do: []}}
    input: {do: send Go to a}
    expect:
      - {event: a command Go, count: 1}
  a_thousand_own_sends_are_allowed:
    entities:
      a: {vars: {n: 0}, reactions: {on: Go, when: n < 1000, do: [n += 1, send Go]}}
    input: {do: send Go to a}
    expect:
      - {at: 1 tick, check: a.n == 1000}
  delayed_commands:
    commands: {Note: {n: number}}
    prefabs: {ear: {reactions: {on: Note, do: "log '{n} at {tick}'"}}}
    entities:
      a:
        vars: {x: 1}
        init:
          - send Note(x) to all ear after 0.5s
          - x = 2
          - send Note(x) to b after 0.45s
          - send Note(3) to b after 0
          - spawn ear
          - destroy
      b: {prefab: ear}
    input:
      - {at: 2 ticks, do: pause}
      - {at: 4 ticks, do: resume}
      - {at: 7 ticks, do: send Note(4) to b}
    expect:
      - sequence: [b log "3 at 1", b log "4 at 7", b command Note(1) from a, b log "1 at 7", b log "2 at 7"]
      - {event: ear#1 command *, count: 0}
  a_delay_from_the_input_counts_the_tick_under_way:
    entities:
      a: {reactions: {on: Go, do: "log '{tick}'"}}
    input: {at: 3 ticks, do: send Go to a after 1 tick}
    expect:
      - event: a log "3"
  component_types_run_in_written_order:
    duration: 2 ticks
    components:
      Early:
        commands: {poke: {do: "log 'early poked {tick}'"}}
        update: [log 'early', {if: tick == 1, then: [push Late.poke, push Early.poke]}]
      Late:
        commands: {poke: {do: "log 'late poked {tick}'"}}
        update: "log 'late {position.x}'"
    entities:
      a: {count: 2, components: {Movement: {velocity: [10, 0, 0]}, Late: {}, Early: {}}}
    expect:
      - sequence:
          - a#1 log "early"
          - a#2 log "early"
          - a#1 log "late poked 1"
          - a#1 log "late 0"
          - a#2 log "late poked 1"
          - a#1 log "early poked 2"
  each_component_runs_its_commands_then_its_update:
    duration: 1 tick
    components:
      Gun: {fields: {n: 0}, commands: {fire: {do: "log 'fire {n}'"}}, update: "log 'update {n}'"}
    entities:
      a:
        components: {Gun: [{id: bow, n: 1}, {id: stern, n: 2}]}
        init: [push stern.fire, push Gun.fire]
    expect:
      - sequence: [a push stern.fire, a push Gun.fire, a log "fire 1", a log "update 1", a log "fire 2", a log "update 2"]
  components_merge_by_id:
    prefabs:
      p: {components: {Collider: [{id: body, radius: 1}, {id: ears, radius: 6, sensor: true}]}}
    entities:
      a: {prefab: p, components: {Collider: [{id: ears, radius: 9}, {id: nose, radius: 2}]}}
      b: {prefab: p, components: {Collider: {radius: 3}}}
    expect:
      - finally: a.ears.radius == 9 and a.ears.sensor and a.Collider.radius == 1 and a.nose.radius == 2
      - finally: b.body.radius == 3 and b.ears.radius == 6 and not has(b, nose)
  a_component_added_again_starts_afresh:
    components: {Shield: {fields: {charge: 10}}}
    entities:
      a:
        components: {Shield: {charge: 3}}
        reactions: {on: Go, do: [remove Shield, add Shield, "log '{Shield.charge}'"]}
    input: {do: send Go to a}
    expect:
      - sequence: [a log "3", a remove Shield, a add Shield]
      - finally: a.Shield.charge == 10
  the_name_of_a_type_means_the_first_that_is_left:
    components: {Gun: {fields: {n: 0}, update: "log '{tick}: {n}'"}}
    entities:
      a:
        components: {Gun: [{id: bow, n: 1}, {id: stern, n: 2}]}
        reactions:
          - {on: Strip, do: remove Gun}
    input: {do: send Strip to a}
    expect:
      - event: a remove Gun
      - finally: a.Gun.n == 2 and not has(a, bow) and has(a, stern)
  components_added_with_ids:
    entities:
      a:
        components: {Collider: {}}
        init: ["add Collider(id = ears, radius = 6, sensor = true, touch = Heard)", add Collider]
        reactions: {on: Heard, do: remove ears}
      b: {at: [5, 0, 0], components: {Collider: {}}}
    expect:
      - sequence: [a add ears, a command Heard from b, a remove ears]
      - {event: a add *, count: 1}
  a_component_sees_its_entity:
    duration: 2 ticks
    components: {Regen: {fields: {gain: 2}, update: [hp += gain, position.x += 1]}}
    entities:
      a: {at: [0, 0, 0], vars: {hp: 0}, components: {Regen: {}}}
    expect:
      - finally: a.hp == 4 and a.position.x == 2
  movement:
    rate: 2
    entities:
      a:
        components: {Movement: {max_speed: 5}}
        init: ["push Movement.move(vec(6, 0, 0))", "push Movement.accelerate(vec(0, 0, 16))"]
        reactions: {on: Halt, push: Movement.stop}
    input: {at: 2 ticks, do: send Halt to a}
    expect:
      - {at: 1 tick, check: "a.velocity == vec(3, 0, 4) and a.position == vec(1.5, 0, 2)"}
      - finally: a.position.x == 1.5 and a.Movement.acceleration == vec(0, 0, 0)
  a_running_clip_goes_on_and_ends_once:
    duration: 2s
    entities:
      a:
        components: {Animation: {clips: {swing: 0.3s}}}
        reactions:
          - {on: Go, push: Animation.play('swing')}
          - {on: AnimationEnd, do: "log '{tick}'"}
    input:
      - {at: 1 tick, do: send Go to a}
      - {at: 3 ticks, do: send Go to a}
      - {at: 10 ticks, do: send Go to a}
    expect:
      - sequence: [a log "5", a log "14"]
      - {event: a command AnimationEnd, count: 2}
  contacts:
    prefabs:
      rock: {components: {Collider: {box: [2, 2, 2]}}}
    entities:
      a:
        components: {Collider: {radius: 1, with: [rock, ghost]}}
        reactions: {on: [Touch, Leave], do: "log '{tick} {sender.position.x}'"}
      edge: {prefab: rock, count: 1, at: [2, 0, 0]}
      corner: {prefab: rock, at: [1.8, 1.8, 0]}
      unseen: {tags: ghost, components: {Collider: {sensor: true}}}
      other: {components: {Collider: {}}}
    input:
      - {at: 3 ticks, do: [destroy edge#1]}
      - {at: 4 ticks, do: corner.position.y = 0}
    expect:
      - sequence: [a log "2 2", a command Leave from edge#1, a log "5 2", a command Touch from corner]
      - {event: a command *, count: 3}
      - {event: other command Touch from a, count: 1}
  an_entity_is_touched_once_however_many_colliders_it_has:
    entities:
      a: {components: {Collider: {}}, reactions: {on: Touch, do: []}}
      b: {components: {Collider: [{id: head}, {id: feet}]}}
    expect:
      - {event: a command Touch from b, count: 1}
      - {event: b command Touch from a, count: 2}
      - {event: b command Touch from b, count: 0}
  contacts_come_in_the_others_order:
    entities:
      a:
        components: {Collider: [{id: body, radius: 1}, {id: ears, radius: 6, sensor: true, touch: Heard}]}
        reactions: {on: [Touch, Heard], do: []}
      b: {at: [5, 0, 0], components: {Collider: {with: nothing}}}
      c: {at: [1, 0, 0], tags: nothing, components: {Collider: {with: nothing}}}
    expect:
      - sequence: [a command Touch from c, a command Heard from b, a command Heard from c]
  controller_order:
    duration: 3 ticks
    entities:
      a:
        components:
          Controller: {hold: {b: HoldB, a: HoldA}, press: {b: PressB, a: PressA}, release: {a: UpA}}
        reactions: {on: [HoldA, HoldB, PressA, PressB, UpA], do: []}
    input:
      - press: a
      - hold: b
    expect:
      - sequence: [a command PressA, a command HoldA, a command UpA, a command PressB, a command HoldB, a command HoldB]
      - {event: a command *, count: 6}
  a_key_pressed_on_two_ticks_running:
    entities:
      a: {components: {Controller: {press: {x: Down}, release: {x: Up}}}, reactions: {on: [Down, Up], do: []}}
    input: [{press: x}, {press: x}]
    expect:
      - sequence: [world key x down, a command Down, world key x up, world key x down, a command Up, a command Down, a command Up]
  a_key_held_before_the_controller_exists_is_pressed_anew:
    prefabs:
      p: {components: {Controller: {press: {x: Down}, release: {x: Up}}}, reactions: {on: [Down, Up], do: []}}
    input: [{hold: x, for: 5 ticks}, {wait: 2 ticks, do: spawn p}]
    expect:
      - sequence: [p#1 command Down, p#1 command Up]
