# exit 2, line 3: random
scenes:
  title: {render: log chance(0.5)}
