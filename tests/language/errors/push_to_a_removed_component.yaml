# exit 3, line 6: Movement
entities:
  hero:
    components: {Movement: {}}
    init: remove Movement
    reactions: {on: Halt, push: Movement.stop}
input:
  do: send Halt to hero
