# A pyramid slides past a camera. Nothing is drawn, but the game can ask what would be.
name: camera and mesh
rate: 10
duration: 8s

prefabs:
  pyramid:
    components:
      MeshFilter: {mesh: pyramid.obj}
      MeshRenderer: {material: sandstone}

entities:
  # It looks at the origin, and sees 10 to either side of it.
  eye:
    at: [0, 0, 10]
    components:
      Camera: {fov: 90, aspect: 1}
  slider:
    prefab: pyramid
    at: [-20.25, 0, 0]
    components:
      Movement: {velocity: [5, 0, 0]}
      Animation: {}
    reactions:
      - {on: Cloak, push: Animation.hide}
      - {on: Uncloak, push: Animation.show}
  behind:
    prefab: pyramid
    at: [0, 0, 15]

input:
  - {at: 4s, do: send Cloak to slider}
  - {at: 5s, do: send Uncloak to slider}

watch: [slider.MeshRenderer.on_screen]

expect:
  - trace: camera.trace
  # The square base counts as two triangles.
  - always: slider.MeshFilter.vertices == 5 and slider.MeshFilter.triangles == 6
  - always: slider.MeshFilter.bounds_max == vec(1, 1.5, 1)
  - never: behind.MeshRenderer.on_screen
  # Its far corner, 11 from the camera, comes into view as its centre passes x = -12.
  - {at: 1.6s, check: not slider.MeshRenderer.on_screen}
  - {at: 1.7s, check: slider.MeshRenderer.on_screen}
  - {at: 4.5s, check: not slider.MeshRenderer.on_screen}
  - finally: not slider.MeshRenderer.on_screen
