// Searches a scenario's moves for faults. docs/explore.md says what a verdict means.
//
//     analysis/  works out, from the bytecode, the part of a world that can matter
//     play/      makes moves, skips idle ticks, and keeps and compares worlds
//     search/    decides which moves to make, and reads faults from the graph of states
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "explore/report.hpp"
#include "sim/workers.hpp"

namespace cbp::explore {

constexpr std::size_t default_megabytes = 1024;

struct Options {
    std::optional<std::uint64_t> seed;  // by default the scenario's
    sim::Tuning tuning;
    std::uint64_t most_moves = ~std::uint64_t{0};
    std::size_t most_bytes = default_megabytes << 20;
    bool goes_on = false;  // to the end, even when it has a fault and finds nothing new
    // Asked often. The search ends when it says no.
    std::function<bool(const Progress&)> may_go_on;

    // For the reproductions: what `scenario` was compiled with, and where they will be saved.
    std::vector<model::Override> overrides;
    std::string out;
};

Report explore(std::shared_ptr<const engine::Compiled> scenario, const Options& options);

}  // namespace cbp::explore
