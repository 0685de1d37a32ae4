// The part of a world that can influence a move, a check or the goal. Two worlds that agree on it have one future.
#pragma once

#include <vector>

#include "explore/game.hpp"

namespace cbp::explore {

struct Relevance {
    struct Column {
        enum class Form : std::uint8_t { small, bits, entity, number, instant, flag };

        Id index = 0;
        Form form = Form::bits;
        double cap = 0;    // numbers from this on are alike, as are instants of this age or more
        Id clock = no_id;  // the world's column that an instant is measured by
        // While the watched columns stay as they are, and no instant among them changes its meaning, ticks are idle.
        bool watched = false;
        std::vector<program::Guard> guards;  // it has a value where one holds; with none, everywhere
    };
    struct Clock {
        Id column = 0;
        double cap = 0;  // its own value matters until then
    };

    // Probes in `wanted` count as checks do.
    Relevance(const Game& game, const std::vector<bool>& wanted);

    std::vector<std::vector<Column>> columns;  // by table
    std::vector<Clock> clocks;
    std::vector<bool> commands;
    std::vector<bool> mailboxes;  // of components
    bool numbering = false;       // whether the number in an entity's name matters
    // A talk can undo what the rest of a tick does, so a tick with a talk in it may be busy and change nothing.
    bool talks_interfere = false;
    // Grows whenever more is found to matter.
    std::vector<double> needs;
};

}  // namespace cbp::explore
