# Literals, operators, functions and printing. Each test states one rule.
rate: 10
duration: 1 tick
tests:
  durations:
    expect:
      - finally: 2s == 2 and 200ms == 200 / 1000 and 1.5min == 90 and 3 ticks == 3 / 10 and 1 tick == dt
      - finally: 1e3 == 1000 and 010 == 10 and .5 == 0.5
  precedence:
    expect:
      - finally: 1 + 2 * 3 == 7 and 10 - 4 - 3 == 3 and 24 / 4 / 2 == 3 and 2 * 7 % 4 == 2
      - finally: not 1 == 2 and (true or false and false) and not not true
      - finally: (1 if false else 2 if false else 3) == 3 and (1 if true else 2 + 5) == 1
      - finally: -vec(1, 2, 3).y == -2 and 1 - -1 == 2
  remainder_takes_the_sign_of_the_divisor:
    expect:
      - finally: -7 % 3 == 2 and 7 % -3 == -2 and -7 % -3 == -1 and -6 % 3 == 0 and 6 % -3 == 0 and 5.5 % 2 == 1.5
  only_what_is_needed_is_evaluated:
    entities:
      a: {vars: {zero: 0, who: none}}
    expect:
      - finally: a.zero == 0 or 1 / a.zero > 0
      - finally: not (exists(a.who) and a.who.zero == 1)
      - finally: (0 if a.zero == 0 else 1 / a.zero) == 0
      - finally: true or 1 / 0 > 0
      - finally: (1 / 0 if false else 2) == 2
  rounding:
    expect:
      - finally: round(2.5) == 3 and round(-2.5) == -3 and round(0.49999999999999994) == 0
      - finally: floor(-0.5) == -1 and ceil(-0.5) == 0 and clamp(5, 1, 3) == 3 and lerp(2, 4, 1.5) == 5
  angles_are_exact_at_right_angles:
    expect:
      - finally: sin(180) == 0 and cos(90) == 0 and sin(-90) == -1 and cos(720) == 1 and sin(450) == 1
      - finally: atan2(1, 0) == 90 and atan2(0, -1) == 180 and atan2(-1, 0) == -90 and atan2(0, 0) == 0
      - finally: angle(vec(1, 0, 0), vec(0, 0, 2)) == 90 and angle(vec(1, 0, 0), vec(-3, 0, 0)) == 180
      - finally: rotate(vec(1, 5, 0), 90) == vec(0, 5, -1) and rotate(vec(0, 0, 1), 90) == vec(1, 0, 0)
  powers:
    expect:
      - finally: pow(2, 10) == 1024 and pow(-2, 3) == -8 and pow(0, 0) == 1 and pow(4, 0.5) == 2 and pow(10, 2) == 100
      - finally: exp(0) == 1 and log(1) == 0 and sqrt(16) == 4
  vectors:
    entities:
      a: {at: [3, 4, 0]}
    expect:
      - finally: normalize(vec(0, 0, 0)) == vec(0, 0, 0) and normalize(vec(3, 4, 0)) == vec(0.6, 0.8, 0)
      - finally: cross(vec(1, 0, 0), vec(0, 1, 0)) == vec(0, 0, 1) and dot(vec(1, 2, 3), vec(4, 5, 6)) == 32
      - finally: distance(a, vec(0, 0, 0)) == 5 and distance(vec(0, 0, 0), a) == 5 and distance(a, a) == 0
      - finally: 2 * a.position == a.position * 2 and a.position / 2 == vec(1.5, 2, 0) and a.position != vec(3, 4, 1)
      - finally: lerp(vec(0, 0, 0), a.position, 0.5) == vec(1.5, 2, 0)
      - finally: move_toward(vec(0, 0, 0), a.position, 5) == a.position
      - finally: move_toward(vec(0, 0, 0), vec(0, 0, 8), 2) == vec(0, 0, 2)
  a_vec_is_read_whole_before_it_is_assigned:
    entities:
      a:
        at: [1, 2, 3]
        vars: {v: [1, 2, 3]}
        init:
          - v = vec(v.z, v.x, v.y)
          - position *= position.y
          - position.x += 1
    expect:
      - finally: a.v == vec(3, 1, 2) and a.position == vec(3, 4, 6)
  printing:
    entities:
      a:
        vars: {word: {text: 'say "é" \ now'}, nobody: none}
        init:
          - log '{1e21} {1e20} {1e-7} {0.000001} {0 * -1} {0.1 + 0.2}'
          - log '{vec(1, -0, 2.5)} {self} {nobody} {true}'
          - log word
    watch: [a.word, a.nobody, 1 < 2]
    expect:
      - sequence:
          - a log "1e+21 100000000000000000000 1e-7 0.000001 0 0.30000000000000004"
          - a log "(1, 0, 2.5) a none true"
          - a log "say \"é\" \\ now"
          - world watch a.word = "say \"é\" \\ now"
          - world watch a.nobody = none
          - world watch 1 < 2 = true
  scalars_keep_their_spelling:
    entities:
      on:
        vars: {no: {text: no}, y: {text: 010}, off: "1 + 1", null: {text: null}}
    expect:
      - finally: on.no == 'no' and on.y == '010' and on.off == 2 and on.null == "null"
  text_made_in_play_equals_written_text:
    entities:
      a: {vars: {n: 1, s: {text: ""}}, init: "s = 'k{n}'"}
    expect:
      - finally: a.s == 'k1' and a.s != 'k2'
  a_let_keeps_its_value_and_its_block:
    entities:
      a:
        vars: {x: 1, y: 0}
        init:
          - let old = x
          - x = 5
          - {if: x > 1, then: [let d = 2, y += d], else: [let d = 3, y += d]}
          - let d = 10
          - y += d + old
    expect:
      - finally: a.y == 13
  params_use_other_params:
    params: {double: base * 2, base: {default: 2, choices: [1, 2, 4]}, spot: [1, base, 3], word: {text: hi}, flag: true}
    expect:
      - finally: double == 4 and spot.y == 2 and word == 'hi' and flag
  a_draw_that_is_skipped_leaves_the_stream_alone:
    entities:
      a:
        vars: {draws: false, x: 0}
        init:
          - draws = draws and chance(0.5)
          - x = random(0, 1) if draws else 0
          - x = random(0, 1)
    expect:
      # The first number of the stream of `a` under seed 0.
      - finally: a.x == 0.1919746688240701
  selectors:
    prefabs:
      beast: {vars: {hp: index}, tags: [wild]}
      wolf: {extends: beast}
    entities:
      pack: {prefab: wolf, count: 3, at: [index, 0, 0], init: "log '{count(beast)} {nearest(wild)} {count(wolf within 1)}'"}
      plain: {prefab: beast, at: [9, 0, 0]}
    expect:
      - sequence:
          - pack#1 log "3 pack#2 1"
          - pack#2 log "3 pack#1 2"
      - finally: count(wolf) == 3 and sum(it.hp for beast) == 6 and mean(it.hp for wolf) == 2 and plain.hp == 0
      - finally: sum(it.hp for wolf where false) == 0 and best(it.hp for wolf where false) == none
      - finally: best(-min(it.hp, 2) for wolf) == pack#2 and lowest(it.hp for wolf) == 1
      - finally: count(wolf where any(beast where it.hp == 0)) == 3
      - finally: is(pack#1, beast) and is(pack#1, wild) and not is(plain, wolf)
  separate_namespaces:
    params: {guard: 3, min: 1}
    machines:
      guard: {states: {guard: {transitions: {on: guard, to: time}}, time: {}}}
    prefabs:
      guard: {machines: guard, vars: {count: 2, length: 4}, init: send guard}
    entities:
      a: {prefab: guard}
    expect:
      - finally: count(guard) + guard + a.count == 6 and min(min, a.length) == 1 and in_state(a, guard.time)
