# exit 2, line 5: that is a prefab
prefabs:
  guard: {vars: {hp: 1}}
expect:
  always: guard.hp > 0
