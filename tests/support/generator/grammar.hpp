// The expressions and statements that generated code is made of.
#pragma once

#include <span>
#include <string_view>

namespace cbp::testing {

// What code may do at the place where it stands.
using Abilities = unsigned;

namespace can {
enum : Abilities {
    draw = 1U << 0,             // random numbers
    use_self = 1U << 1,         // the vars, Transform and Movement of the prefab `actor`
    read_others = 1U << 2,      // entities, `world` and keys
    select = 1U << 3,           // off within a selector, to bound the cost
    affect_others = 1U << 4,    // write `world`, destroy others
    send = 1U << 5,             // off in code that a command can set off, so that commands die out
    spawn_and_die = 1U << 6,    // off for the hero and the keeper
    read_own_states = 1U << 7,  // its machines have started
    read_state_time = 1U << 8,
    repeat = 1U << 9,  // off within a `repeat`, whose `i` may not be hidden
    use_battery = 1U << 10,
    use_shield = 1U << 11,
    animate = 1U << 12,
    use_hit = 1U << 13,  // the command's argument
    use_sender = 1U << 14,
};
}  // namespace can

// `$symbol` may be written as `pattern`, which may hold symbols in turn, by code that has all of `needs`.
// A symbol NAME that recurs has a sibling NAME_leaf that does not. CodeWriter supplies the symbols without rules.
struct Rule {
    std::string_view symbol;
    std::string_view pattern;
    Abilities needs = 0;
    int weight = 1;
};

std::span<const Rule> grammar();

}  // namespace cbp::testing
