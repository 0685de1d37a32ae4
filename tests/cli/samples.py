"""Scenarios for the tests of reports, diagrams and `play`."""

# Each part would end or alter some output's syntax if it were written as it is.
AWKWARD = '</script><b id="bold">&amp; \\N "q" \'s\' --> #35; שלום direction LR'

AWKWARD_TALK = """
    name: &words '%s'
    duration: 10s
    dialogues:
      chat:
        nodes:
          hello:
            say: *words
            replies:
              - {id: same, say: *words, when: world.note != 'a"b<c', to: end}
    world: {note: {text: *words}}
    entities:
      host: {components: {Speaker: {dialogue: chat, name: *words}}}
      guest: {components: {DialogueController: {}}}
    watch: [world.note]
    metrics: {note: world.note}
    input: [{talk: host}, {choose: same}]
""" % AWKWARD.replace("'", "''")

DOOR = """
    name: door
    duration: 5s
    params: {stay: 2s}
    machines:
      door:
        states:
          shut:
            transitions:
              - {on: Knock, to: open}
              - {on: Kick, to: broken}
          open:
            update: draught += 1
            transitions: {after: stay, to: shut}
          broken: {}
    entities:
      front: {at: [0, 0, 0], vars: {draught: 0}, machines: door}
    input:
      - {at: 1s, do: send Knock to front}
    watch: [front.draught]
"""
