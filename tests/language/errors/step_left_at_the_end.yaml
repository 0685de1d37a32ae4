# exit 1, line 4: when the run ended
duration: 1s
input:
  - {at: 2s, press: space}
