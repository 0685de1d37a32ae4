# The logic of game_loop.cpp. With the stand-ins below it also runs from the command line.
name: harbour
rate: 10
duration: 20s
until: in_state(ferry, moored)
host:
  depth(at vec): 10
  horn: log 'toot'
components:
  Engine:
    fields: {fuel: 100, throttle: 0}
    commands:
      ahead: {args: {speed: number}, do: throttle = speed}
    update: position.x += throttle * dt
machines:
  voyage:
    states:
      docked:
        transitions: {on: CastOff, to: crossing}
      crossing:
        enter: [call horn, push Engine.ahead(4)]
        transitions: {when: depth(position) < 3, to: moored}
      moored:
        enter: [call horn, push Engine.ahead(0)]
entities:
  ferry:
    at: [0, 0, 0]
    components:
      Engine: {fuel: 50}
      Controller: {press: {enter: CastOff}}
    machines: [voyage]
expect:
  - always: ferry.Engine.fuel >= 0
