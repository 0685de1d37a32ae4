# exit 2, line 5: did you mean 'guard'
prefabs:
  guard: {at: [0, 0, 0], vars: {hp: 1}}
entities:
  ann: {prefab: gaurd, init: [hp -= 1, position.x = self.hp]}
expect:
  always: ann.hp > 0
