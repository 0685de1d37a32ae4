// A scenario compiled for searching: it has no script and no end in time, and checks only `always` and `never`.
#pragma once

#include <vector>

#include "engine/scenario.hpp"

namespace cbp::explore {

using program::Id;
using program::no_id;
using program::Word;

struct Game {
    // A `press`, `hold`, `do` or `wait`. Its code is a step of Program::input, so it runs exactly as a script's would.
    struct Action {
        const model::Explore::Move* move = nullptr;
        Id step = 0;
        Id release_step = no_id;  // of a `hold`
    };

    // `written` must outlive it.
    explicit Game(const engine::Compiled& written);

    const engine::Compiled& written;
    program::Program program;
    bool talks = false;
    bool chooses = false;
    std::vector<Action> actions;
    bool has_goal = false;
    Id goal = no_id;  // a block that answers if the goal holds; none if it never can
};

}  // namespace cbp::explore
