# exit 3, line 3: ann
entities:
  ann: {vars: {x: -1}, init: x = sqrt(x)}
  ben: {vars: {x: 0}, init: x = 1 / x}
