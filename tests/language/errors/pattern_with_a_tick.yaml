# exit 2, line 5: leave out the tick
entities:
  vase: {init: destroy}
expect:
  - {event: "0 vase destroy", count: 0}
