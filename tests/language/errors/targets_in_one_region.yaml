# exit 2, line 3: both
machines:
  gait: {states: {walk: {transitions: {to: [walk, run]}}, run: {}}}
