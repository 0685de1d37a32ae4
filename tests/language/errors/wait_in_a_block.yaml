# exit 2, line 3: takes no time
entities:
  door: {init: wait 1s}
