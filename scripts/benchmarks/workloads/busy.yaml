name: busy
description: Ten million events, half of them state changes and the rest commands and logs. Measures the trace.
duration: 1000 ticks
params: {size: 5000}
commands:
  Paid: {amount: number}

machines:
  shift:
    states:
      working:
        transitions:
          - {to: resting, do: send Paid(index % 50)}
      resting:
        transitions:
          - {to: working}

prefabs:
  worker:
    vars: {savings: 0}
    machines: [shift]
    reactions:
      - on: Paid
        do:
          - savings += amount
          - log 'saved {savings}'

entities:
  worker: {prefab: worker, count: size}
