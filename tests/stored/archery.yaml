# The scenario of the tuner's journals beside it. Like them, it must never change.
duration: 1 tick
params:
  draw: {default: 1, min: 0.2, max: 3}
  paces: {default: 30, min: 10, max: 60, step: 5}
  fletched: {default: false, choices: [false, true]}
entities:
  arrow: {vars: {luck: "random(0, 1)", wind: "random(-3, 3)"}}
metrics:
  hit: arrow.luck < ceil(draw * 3) / 4 - paces / 50 + (0.1 if fletched else 0)
  flight: round(paces / draw + arrow.wind)
goals: {mean: hit, is: 0.6, within: 0.08}
