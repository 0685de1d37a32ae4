# exit 2, line 3: `true` or `false`
entities:
  door: {vars: {locked: no}}
