# exit 1, line 5: never put to the test
duration: 1s
scenes: {title: {}, level: {}}
expect:
  - {always: true, in: level}
