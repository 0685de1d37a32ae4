# exit 2, line 6: argument of Hit
commands:
  Hit: {amount: number}
entities:
  hero:
    reactions: {on: [Hit, Bump], do: log amount}
