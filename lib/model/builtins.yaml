# The built-in components, in the order of their steps. A name that starts with `_` is out of users' reach.
# `_clip_length`, `_Speaker`, `_focus_is_read` and `_now` (played ticks) are the compiler's.
Transform:
  fields:
    position: [0, 0, 0]
    rotation: [0, 0, 0]
    scale: [1, 1, 1]

Controller: {}

Movement:
  fields:
    velocity: [0, 0, 0]
    acceleration: [0, 0, 0]
    max_speed: 0
  commands:
    move:
      args: {v: vec}
      do: velocity = v
    accelerate:
      args: {v: vec}
      do: acceleration = v
    stop:
      do:
        - velocity = vec(0, 0, 0)
        - acceleration = vec(0, 0, 0)
  update:
    - velocity += acceleration * dt
    - if: max_speed > 0 and length(velocity) > max_speed
      then: velocity = normalize(velocity) * max_speed
    - position += velocity * dt

Collider:
  fields:
    radius: 0.5
    box: [0, 0, 0]
    sensor: false
    _with: 0
    _touch: 0
    _leave: 0

Animation:
  fields:
    clip: {text: ""}
    visible: true
    flipped: false
    _playing: clip
    _started: _now
    _ended: false
  commands:
    play:
      args: {name: text}
      do:
        if: name != _playing or _ended
        then: [clip = name, _playing = name, _started = _now, _ended = false]
        else: clip = name
    show: {do: visible = true}
    hide: {do: visible = false}
    flip:
      args: {flag: bool}
      do: flipped = flag
  update:
    - if: clip != _playing
      then: [_playing = clip, _started = _now, _ended = false]
    - if: not _ended and _clip_length(clip) >= 0 and _now >= _started + _clip_length(clip)
      then: [_ended = true, send AnimationEnd]

Speaker:
  fields:
    dialogue: {text: ""}
    name: "'{self}'"

DialogueController:
  fields:
    reach: 2
    pause: 0.5s
    max_replies: 0
    keys: true
    can_talk: true
    state: {text: FREE}
    node: {text: ""}
    talking: false
    focus: none
    selected: 0
    _partner: none
    _dialogue: {text: ""}
    _beat: 0
    _deadline: 0
  commands:
    talk:
      args: {speaker: entity}
  update:
    if: _focus_is_read or (keys and pressed(space))
    then: focus = nearest(_Speaker within reach where has(it, Speaker))

MeshFilter:
  fields:
    mesh: {text: ""}
    vertices: 0
    triangles: 0
    bounds_min: [0, 0, 0]
    bounds_max: [0, 0, 0]
    _asset: -1

Camera:
  fields:
    target: [0, 0, 0]
    up: [0, 1, 0]
    fov: 60
    aspect: 16 / 9
    near: 0.1
    far: 1000

MeshRenderer:
  fields:
    material: {text: ""}
    on_screen: false
