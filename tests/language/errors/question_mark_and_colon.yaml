# exit 2, line 6: a if c else b
entities:
  door:
    vars: {hp: 5}
    init:
      - hp = hp > 3 ? 1 : 0
