# State machines. In each test the entity `a` runs the machine `m`.
rate: 10
duration: 1s
entities:
  a: {vars: {n: 0}, machines: m}
machines:
  m: {states: {idle: {}}}
tests:
  one_microstep_a_tick:
    machines:
      m: {states: {s: {transitions: {to: t}}, t: {transitions: {after: 0, to: u}}, u: {}}}
    expect:
      - {at: 0, check: "in_state(a, s)"}
      - {at: 1 tick, check: "in_state(a, t)"}
      - {at: 2 ticks, check: "in_state(a, u)"}
  a_state_entered_by_a_command_may_be_left_in_that_tick:
    machines:
      m: {states: {s: {transitions: {on: Go, to: t}}, t: {update: "log '{state_time}'", transitions: {after: 0, to: u}}, u: {}}}
    input: {do: send Go to a}
    expect:
      - {at: 1 tick, check: "in_state(a, u)"}
      - {event: a log "0", count: 1}
  every_update_comes_before_any_transition:
    duration: 1 tick
    machines:
      m:
        states:
          outer:
            update: log 'outer'
            interrupts: {when: n == 1, to: over}
            states: {inner: {update: [log 'inner', n = 1], transitions: {to: inner}}}
          over: {}
    expect:
      - sequence: [a log "outer", a log "inner", a state m inner -> over]
  transitions_to_a_child_and_an_ancestor_are_external:
    machines:
      m:
        states:
          p:
            enter: log 'enter p'
            exit: log 'exit p'
            transitions: {on: Down, do: log 'do', to: two}
            states:
              one: {exit: log 'exit one'}
              two: {enter: log 'enter two', transitions: {on: Up, to: p}}
    input: {do: [send Down to a, send Up to a]}
    expect:
      - sequence:
          - a state m one -> two
          - a log "exit one"
          - a log "exit p"
          - a log "do"
          - a log "enter p"
          - a log "enter two"
          - a state m two -> one
          - a log "exit p"
          - a log "enter p"
  a_command_without_to_ends_the_search_and_a_bare_do_does_not:
    duration: 1 tick
    machines:
      m:
        states:
          p:
            transitions: [{on: Go, to: wrong}, {when: n == 11, to: right}]
            states:
              s: {transitions: [{on: Go, do: n += 1}, {on: Go, to: wrong}, {do: n += 10}]}
          wrong: {}
          right: {}
    input: {do: send Go to a}
    expect:
      - finally: in_state(a, right)
  after_is_read_after_enter:
    machines:
      m: {states: {s: {enter: n = 0.3, update: n = 9, transitions: {after: n, to: t}}, t: {}}}
    expect:
      - {at: 2 ticks, check: "in_state(a, s)"}
      - {at: 3 ticks, check: "in_state(a, t)"}
  after_keeps_holding_and_guards_when:
    machines:
      m: {states: {s: {update: n += 1, transitions: {after: 0.2s, when: 5 / (n - 1) < 1.1, to: t}}, t: {}}}
    expect:
      - {at: 5 ticks, check: "in_state(a, s)"}
      - {at: 6 ticks, check: "in_state(a, t)"}
  after_without_to_repeats_and_is_read_again:
    machines:
      m: {states: {s: {transitions: {after: (n + 1) * dt, do: [n += 1, "log '{tick}'"]}}}}
    expect:
      - sequence: [a log "1", a log "3", a log "6", a log "10"]
      - {event: a log *, count: 4}
  after_with_on_is_a_cooldown:
    machines:
      m: {states: {s: {transitions: {on: Go, after: 0.3s, do: "log '{tick}'"}}}}
    input:
      - {at: 2 ticks, do: send Go to a}
      - {at: 4 ticks, do: send Go to a}
      - {at: 6 ticks, do: send Go to a}
      - {at: 7 ticks, do: send Go to a}
    expect:
      - sequence: [a log "4", a log "7"]
      - {event: a log *, count: 2}
  state_time_belongs_to_the_state_that_owns_the_code:
    duration: 5 ticks
    machines:
      m:
        states:
          p:
            update: n = state_time
            states:
              s: {exit: "log 'exit {state_time}'", transitions: {after: 0.2s, do: "log 'do {state_time}'", to: s}}
    expect:
      - finally: a.n == 0.5
      - {event: a log "exit 0.2", count: 2}
      - {event: a log "do 0.2", count: 2}
  previous_skips_self_transitions_and_enters_afresh:
    machines:
      m:
        states:
          work:
            transitions: {on: Blip, to: blip}
            states: {one: {transitions: {on: Next, to: two}}, two: {}}
          blip: {transitions: [{on: Blip, to: blip}, {on: Back, to: previous}]}
    input: {do: [send Next to a, send Blip to a, send Blip to a, send Back to a]}
    expect:
      - sequence: [a state m two -> blip, a state m blip -> blip, a state m blip -> one]
  previous_goes_back_and_forth:
    duration: 3 ticks
    machines:
      m: {states: {s: {transitions: [{when: n == 0, do: n = 1, to: t}, {to: previous}]}, t: {transitions: {to: previous}}}}
    expect:
      - sequence: [a state m s -> t, a state m t -> s, a state m s -> t]
  history:
    machines:
      m:
        initial: out
        states:
          p:
            transitions: {on: Out, to: out}
            states:
              shallow: {history: shallow, initial: q}
              deep: {history: deep}
              first: {}
              q: {states: {q1: {transitions: {on: Next, to: q2}}, q2: {}}}
          out: {transitions: [{on: Shallow, to: shallow}, {on: Deep, to: deep}, {on: Plain, to: p}]}
    input:
      do: [send Shallow to a, send Next to a, send Out to a, send Deep to a, send Out to a, send Shallow to a, send Out to a, send Plain to a]
    expect:
      - sequence: [a state m out -> q1, a state m out -> q2, a state m out -> q1, a state m out -> first]
  regions_fire_together:
    machines:
      m:
        parallel: true
        states:
          left:
            states:
              l1: {exit: log 'exit l1', transitions: {on: Go, do: [n = 1, log 'do l'], to: l2}}
              l2: {enter: log 'enter l2'}
          right:
            states:
              r1: {exit: log 'exit r1', transitions: {on: Go, when: n == 0, do: log 'do r', to: r2}}
              r2: {enter: log 'enter r2'}
    input: {do: send Go to a}
    expect:
      - sequence:
          - a state m - -> l1,r1
          - a state m l1,r1 -> l2,r2
          - a log "exit r1"
          - a log "exit l1"
          - a log "do l"
          - a log "do r"
          - a log "enter l2"
          - a log "enter r2"
  a_region_preempts_its_parent_whose_bare_do_runs_once:
    duration: 1 tick
    machines:
      m:
        states:
          both:
            parallel: true
            transitions: [{do: n += 1}, {to: out}]
            states:
              quiet: {}
              still: {}
              busy: {states: {b1: {transitions: {to: b2}}, b2: {}}}
          out: {}
    expect:
      - finally: a.n == 1 and in_state(a, b2)
      - event: a state m b1 -> b2
  several_targets_and_a_jump_across_regions:
    machines:
      m:
        initial: [l2, r2]
        states:
          both:
            parallel: true
            enter: n += 1
            states:
              left: {states: {l1: {}, l2: {transitions: {on: Go, to: r2}}}}
              right: {states: {r1: {}, r2: {}}}
    input: {do: send Go to a}
    expect:
      - sequence: ["a state m - -> l2,r2", "a state m l2,r2 -> l1,r2"]
      - finally: a.n == 2
  interrupts_come_first_from_the_outside_in:
    machines:
      m:
        states:
          p:
            interrupts: {on: Go, when: n == 1, to: outer_won}
            states:
              s:
                interrupts: {on: Go, do: n = 1}
                transitions: {on: Go, to: wrong}
          outer_won: {}
          wrong: {}
    input: {do: [send Go to a, send Go to a]}
    expect:
      - finally: in_state(a, outer_won)
  an_interrupt_in_a_later_region_beats_a_transition_in_an_earlier_one:
    machines:
      m:
        states:
          both:
            parallel: true
            states:
              left: {transitions: {on: Go, to: wrong}}
              right: {interrupts: {on: Go, to: won}}
          wrong: {}
          won: {}
    input: {do: send Go to a}
    expect:
      - event: a state m left,right -> won
  in_state_follows_exits_and_entries:
    duration: 1 tick
    machines:
      m:
        states:
          s:
            exit: "log 'exit {in_state(s)}'"
            transitions: {do: "log 'do {in_state(s)} {in_state(t)}'", to: t}
          t: {enter: "log 'enter {in_state(t)} {in_state(u)} {in_state(a, s)}'", states: {u: {}}}
    expect:
      - sequence: [a log "exit true", a log "do false false", a log "enter true false true"]
  a_later_machine_sees_an_earlier_one:
    duration: 1 tick
    entities:
      a: {machines: [m, follower]}
    machines:
      m: {states: {s: {transitions: {to: t}}, t: {}}}
      follower: {states: {s: {transitions: {when: in_state(m.t), to: t}}, t: {}}}
    expect:
      - finally: in_state(a, follower.t)
  several_commands_share_their_arguments:
    commands: {Hit: {amount: number}, Burn: {heat: number, amount: number}}
    machines:
      m: {states: {s: {transitions: {on: [Hit, Burn], when: sender == none, do: n += amount}}}}
    input: {do: [send Hit(1) to a, "send Burn(50, 2) to a"]}
    expect:
      - finally: a.n == 3
