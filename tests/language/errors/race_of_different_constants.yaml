# exit 3, line 5: race
world: {side: 0}
entities:
  ann: {init: {if: world.side == 0, then: world.side = 1}}
  ben: {init: world.side = 2}
