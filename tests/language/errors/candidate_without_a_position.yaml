# exit 3, line 3: ghost has no 'position'
entities:
  hero: {at: [0, 0, 0], init: log count(foe within 1)}
  ghost: {tags: foe}
