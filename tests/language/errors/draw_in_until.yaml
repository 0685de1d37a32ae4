# exit 2, line 2: random
until: chance(0.5)
