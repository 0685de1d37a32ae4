# Each file is read once, its definitions come first, and the includer's params and single values win.
duration: 1s
params: {speed: 5}
entities:
  third: &third {prefab: walker, vars: {extra: 1}}
  fourth: {<<: *third, vars: {other: 2}}
input: {do: log 'own'}
include: [parts/extra.yaml, parts/base.yaml]
expect:
  - sequence: [first spawn *, second spawn *, third spawn *, fourth spawn walker, world log "base", world log "own"]
  - {event: world log "base", count: 1}
  - finally: tick == 4 and first.pace == 5 and reach == 3 and fourth.other == 2
