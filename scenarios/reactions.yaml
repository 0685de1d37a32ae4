# Dying mixes both kinds of reaction: a clip is pushed, and an effect is spawned.
# Each entity takes itself away when its clip has ended.
name: a slime dies
rate: 10
duration: 3s

commands:
  Hit:
    amount: number

prefabs:
  puff:
    at: [0, 0, 0]
    components:
      Animation:
        clip: burst
        clips:
          burst: 0.3s
    reactions:
      - on: AnimationEnd
        do: destroy

entities:
  slime:
    at: [3, 0, 1]
    vars:
      hp: 30
    components:
      Animation:
        clip: wobble
        clips:
          melt: 0.5s
    reactions:
      - on: Hit
        when: hp > 0
        do:
          - hp -= amount
          - if: hp <= 0
            then: send Die
      - on: Die
        push: Animation.play('melt')
        do: spawn puff(position = position)
      - on: AnimationEnd
        do: destroy

input:
  - at: 1s
    do: send Hit(20) to slime
  - at: 2s
    do: send Hit(20) to slime
  - at: 2.2s
    do: send Hit(20) to slime

expect:
  - trace: reactions.trace
  - at: 2s
    check: count(puff where it.position == vec(3, 0, 1)) == 1
  # A clip ends in step 6, so its AnimationEnd is handled a tick later.
  - at: 2.3s
    check: any(puff)
  - at: 2.4s
    check: not any(puff)
  - at: 2.5s
    check: exists(slime)
  - at: 2.6s
    check: not exists(slime)
  - finally: slime.hp == -10
