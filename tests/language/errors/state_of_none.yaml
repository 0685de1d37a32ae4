# exit 3, line 5: none
machines:
  gait: {states: {walk: {}}}
entities:
  hero: {machines: gait, vars: {foe: none}, init: "log in_state(foe, walk)"}
