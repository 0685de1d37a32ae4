# exit 2, line 3: hide
commands:
  Hit: {hp: number}
entities:
  hero: {vars: {hp: 1}, reactions: {on: Hit, do: []}}
