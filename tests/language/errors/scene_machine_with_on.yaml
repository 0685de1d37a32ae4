# exit 2, line 5: scenes get no commands
machines:
  menu: {states: {top: {transitions: {on: Go, to: top}}}}
scenes:
  title: {machines: menu}
