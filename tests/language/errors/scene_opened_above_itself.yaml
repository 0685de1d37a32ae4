# exit 3, line 3: above itself
scenes:
  level: {init: open level}
