# Two talks with a ferryman, by keyboard. He greets a stranger once; both
# greetings share their replies.
name: the ferryman
duration: 22s
world:
  met: false

dialogues:
  ferry:
    start:
      - when: not world.met
        to: greeting
      - to: again
    nodes:
      greeting:
        do: world.met = true
        say:
          text: "Boots that muddy have come a long way."
          for: 3s
        replies:
          - &ask
            id: ask
            say:
              text: "Which river have I reached?"
              for: 3s
            to: river
          - &leave
            id: leave
            say:
              text: "I was only passing."
              for: 2.5s
            to: end
      again:
        say:
          text: "Back so soon?"
          for: 1s
        replies:
          - *ask
          - *leave
      river:
        say:
          - The Slow, we call her.
          - She is quicker than she looks.
        replies:
          - id: thanks
            say:
              text: "I will keep to the bank."
              for: 1.5s

entities:
  hero:
    components:
      DialogueController:
        max_replies: 4
  ferryman:
    at: [1.5, 0, 0]
    components:
      Speaker:
        dialogue: ferry
        name: Old Wick

input:
  - at: 1s
    press: space
  # A line cannot be skipped.
  - at: 2s
    press: space
  # From the first reply round to the last...
  - at: 4.5s
    press: up
  # ...and back round to the first.
  - at: 5s
    press: down
  - at: 5.5s
    press: space
  - at: 14s
    press: space
  - at: 16s
    press: space
  - at: 17.5s
    press: down
  - at: 18s
    press: space

expect:
  - trace: conversation.trace
  - at: 1s
    check: world.met and hero.DialogueController.node == 'greeting'
  - at: 239 ticks
    check: hero.DialogueController.state == 'LISTENING'
  - at: 4s
    check: hero.DialogueController.state == 'CHOOSING_REPLY'
  - at: 4.5s
    check: hero.DialogueController.selected == 2
  - at: 5s
    check: hero.DialogueController.selected == 1
  - at: 8.5s
    check: hero.DialogueController.state == 'PAUSE'
  - at: 9s
    check: hero.DialogueController.state == 'LISTENING'
  - at: 13s
    check: hero.DialogueController.state == 'CHOOSING_REPLY'
  - at: 15.5s
    check: not hero.DialogueController.talking
  - at: 16s
    check: hero.DialogueController.node == 'again'
  - at: 1229 ticks
    check: hero.DialogueController.talking
  - at: 20.5s
    check: not hero.DialogueController.talking
  - event: "hero offer ask,leave"
    count: 2
