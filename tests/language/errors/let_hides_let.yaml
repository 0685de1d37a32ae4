# exit 2, line 6: hide
entities:
  hero:
    init:
      - let x = 2
      - {if: true, then: let x = 3}
