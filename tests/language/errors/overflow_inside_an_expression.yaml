# exit 3, line 3: overflow
entities:
  hero: {vars: {x: 1e200}, init: "x = min(1, x * x)"}
