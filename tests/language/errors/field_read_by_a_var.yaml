# exit 2, line 5: before
entities:
  hero:
    components: {Movement: {}}
    vars: {pace: Movement.max_speed}
