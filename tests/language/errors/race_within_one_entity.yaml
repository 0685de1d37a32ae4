# exit 3, line 5: two blocks that hero runs
world: {tokens: 1}
entities:
  hero:
    reactions: {on: Take, when: world.tokens > 0, do: world.tokens -= 1}
input:
  do: [send Take to hero, send Take to hero]
