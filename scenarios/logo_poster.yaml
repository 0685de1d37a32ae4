# While the game is paused a scene is not updated, but it is still rendered.
name: logo and poster, paused
rate: 12.5

scenes:
  logo:
    vars:
      shown: 0
    update:
      - shown += 1
      - if: shown >= 10
        then: scene poster
    render: log 'logo {shown}'
    keys:
      p:
        if: paused
        then: resume
        else: pause
  poster:
    vars:
      left: 11
    update:
      - left -= 1
      - if: left <= 1
        then: quit
    render: log 'poster {left}'
    keys:
      p:
        if: paused
        then: resume
        else: pause

input:
  - at: 4 ticks
    press: p
  - at: 7 ticks
    press: p
  - at: 16 ticks
    press: p
  - at: 18 ticks
    press: p

expect:
  - trace: logo_poster.trace
  # Once when played, then on ticks 4, 5 and 6.
  - event: 'world log "logo 3"'
    count: 4
  - event: 'world log "poster 9"'
    count: 3
  - at: 13 ticks
    check: in_scene(logo)
  - at: 14 ticks
    check: in_scene(poster)
  - finally: tick == 25 and time == 1.6
