# exit 2, line 3: random
define:
  lucky: chance(0.5)
