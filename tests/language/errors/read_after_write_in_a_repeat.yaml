# exit 2, line 5: earlier round
world: {score: 0}
entities:
  hero:
    init: {repeat: 3, do: world.score = world.score + 1}
