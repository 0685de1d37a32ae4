# exit 2, line 5: a scene's vars are its own
scenes:
  title: {vars: {frames: 0}}
expect:
  always: frames < 5
