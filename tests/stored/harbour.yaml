# The scenario of the stored files beside it. Like them, it must never change.
name: harbour
rate: 10
seed: 4
duration: 4s
world: {landed: 0, motto: {text: calm}}
commands:
  Cargo: {crates: number, label: text}
components:
  Flag: {fields: {colour: {text: red}}, commands: {dip: {do: "log 'dips {colour}'"}}}
machines:
  voyage:
    states:
      sailing:
        transitions: {on: Touch, to: moored}
      moored:
        enter:
          - velocity = vec(0, 0, 0)
          - add Flag(colour = 'blue {index}')
          - send Cargo(random_int(1, 9), 'from {self}') to quay after 1.5s
        transitions: {after: "random(0.5, 1.5)", do: [push Flag.dip, destroy]}
dialogues:
  master:
    nodes:
      hail:
        say: {text: "{world.landed} crates so far", for: 0.5s}
        replies: [{id: again, once: true, to: hail}, {id: bye}]
prefabs:
  boat:
    at: [index * -2, 0, 0]
    components: {Movement: {velocity: [4, 0, 0]}, Collider: {with: land}}
    machines: voyage
entities:
  quay:
    tags: land
    components: {Collider: {}, Speaker: {dialogue: master}}
    reactions: {on: Cargo, do: [world.landed += crates, world.motto = label, spawn boat]}
  boat: {prefab: boat, count: 3}
  clerk: {components: {DialogueController: {}}}
input:
  - {at: 1s, talk: quay}
  - {at: 2s, choose: [again, bye]}
watch: world.motto
metrics: {landed: world.landed}
