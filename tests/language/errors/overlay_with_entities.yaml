# exit 2, line 3: has entities
scenes:
  level: {init: open menu}
  menu: {entities: {cursor: {}}}
