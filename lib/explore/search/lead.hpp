#pragma once

#include <optional>

#include "explore/play/player.hpp"
#include "explore/report.hpp"

namespace cbp::explore {

// A fault as the search sees it, before a run has confirmed it.
struct Lead {
    FaultKind kind = FaultKind::error;
    std::optional<Breach> breach;
    Player::Path path;
    bool is_shortest = false;  // no fewer moves lead to it, or to any other soft-lock or dead end
    bool is_rambling = false;  // a random walk found it

    static Lead to(Breach breach, Player::Path path) {
        return {breach.check == no_id ? FaultKind::error : FaultKind::expectation, breach, std::move(path)};
    }
};

}  // namespace cbp::explore
