// Follows an event of a run back through the events that led to it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "trace/diff/render.hpp"

namespace cbp::trace::diff {

struct Cause {
    std::uint64_t tick = 0;
    std::string text;

    // Of the rule that made the event. The path is empty if there is none.
    std::string path;
    std::uint32_t line = 0;
    std::string excerpt;
};

struct Chain {
    std::vector<Cause> causes;  // the event itself first, then its cause, and so on
    bool cut_short = false;     // entities that answer each other make chains as long as the run
};

// Empty without an event or without a spool.
Chain chain_of_causes(const std::optional<Line>& event, const Run& run);

}  // namespace cbp::trace::diff
