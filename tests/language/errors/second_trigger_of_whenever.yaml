# exit 1, line 4: turned true on tick 6
duration: 1s
expect:
  - {whenever: tick == 2 or tick == 6, then: tick == 3, within: 2 ticks}
