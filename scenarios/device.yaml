# Anything with a Speaker can be talked to. The hero knows nothing of sluices:
# the panel's own dialogue works the gate.
name: sluice panel
rate: 10
duration: 12s

dialogues:
  panel:
    start: menu
    nodes:
      menu:
        say:
          text: "{Speaker.name}: level {gate.level}"
          for: 1s
        replies:
          # Without `say` it takes a tick.
          - id: lift
            when: gate.level < 2
            do: send Lift to gate
            to: menu
          - id: oil
            say:
              text: "(oil the crank)"
              for: 0.5s
            once: true
            do: listener.oil -= 1
            to: menu
          - id: quit

entities:
  hero:
    vars:
      oil: 3
      gloves: false
    components:
      DialogueController:
        can_talk: gloves
    reactions:
      - on: TalkStart
        do: log 'using {sender}'
  console:
    at: [0, 0, 2]
    components:
      Speaker:
        dialogue: panel
        name: SLUICE 4
    reactions:
      - on: TalkEnd
        do: log 'screen off'
  gate:
    vars:
      level: 0
    reactions:
      - on: Lift
        do: level += 1

input:
  # Bare hands: nothing happens.
  - at: 0.5s
    press: space
  - at: 0.8s
    do: hero.gloves = true
  - at: 1s
    press: space
  - choose: [lift, oil, lift, 1]

expect:
  - trace: device.trace
  - at: 0.9s
    check: hero.DialogueController.focus == console and not hero.DialogueController.talking
  # Offers come on ticks 20, 37, 58 and 75, and each is answered on the next.
  - at: 76 ticks
    check: hero.DialogueController.state == 'REPLYING'
  - at: 77 ticks
    check: hero.DialogueController.state == 'FREE'
  - finally: gate.level == 2 and hero.oil == 2
  - sequence:
      - hero offer lift,oil,quit
      - hero offer lift,oil,quit
      - hero offer lift,quit
      - 'console say menu "SLUICE 4: level 2"'
      - hero offer quit
      - console log "screen off"
