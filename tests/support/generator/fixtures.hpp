// The parts of a generated scenario that never vary. The grammar relies on the names that they declare.
#pragma once

#include <string_view>

namespace cbp::testing::fixtures {

inline constexpr std::string_view declarations = R"yaml(tables:
  Mood:
    idle: {weight: 3, patience: 0.4s}
    wary: {weight: 2, patience: 0.2s}
    angry: {weight: 0.5, patience: 2 ticks}
define:
  overheated: heat > 5
  blend(near number, far number): near * 0.75 + far * 0.25
  gap(other entity): distance(self, other)
actions:
  steer(toward vec):
    - aim = normalize(toward)
    - velocity = aim * 2
grids:
  maze:
    solid: "#"
    wrap: x
    rows: |
      ..#....
      .##.##.
      .......
      #.#.#.#
      ..#...#
components:
  Battery:
    fields: {level: 5, drain: 1}
    commands:
      top_up:
        args: {extra: number}
        do: level = min(level + abs(extra), 20)
    update:
      if: level > 0
      then: level -= drain * dt
  Shield:
    fields: {strength: 4}
    commands:
      absorb:
        args: {blow: number}
        do: strength -= abs(blow)
    update:
      - strength -= dt
      - {if: strength <= 0, then: remove Shield}
)yaml";

inline constexpr std::string_view interaction = R"yaml(world: {total: 0, wind: 1, alarm: false, last: none}
commands:
  Hit: {amount: number}
  Shove: {impulse: vec}
dialogues:
  gossip:
    start:
      - {when: heat > listener.heat, to: boast}
      - {to: greet}
    nodes:
      boast:
        do: heat -= 1
        say: {text: "I am at {heat}.", for: 2 ticks}
        next: greet
      greet:
        say: {text: "Visit {visits(greet)}.", for: 3 ticks}
        replies:
          - id: ask
            once: true
            say: {text: "How hot?", for: 2 ticks}
            to: boast
          - id: trade
            each: Mood
            enabled: listener.stock[it] > 0
            do:
              - listener.stock[it] -= 1
              - stock[it] += 1
            to: greet
          - id: shove
            when: chance(0.7)
            do: send Hit(2) to listener
          - id: leave
)yaml";

}  // namespace cbp::testing::fixtures
