# exit 2, line 4: hide
entities:
  door: {}
  hero: {vars: {door: 1}}
