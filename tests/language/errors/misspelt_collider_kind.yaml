# exit 2, line 4: did you mean 'player'
entities:
  hero: {tags: player}
  trap: {components: {Collider: {with: playr}}}
