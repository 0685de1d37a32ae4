# exit 2, line 4: after this block has written it
world: {score: 0}
define:
  won: world.score > 3
entities:
  hero: {init: [world.score = 5, log won]}
