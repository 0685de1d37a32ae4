// Traces that a scenario must give again: checking them, and accepting a change.
#pragma once

#include <span>

#include "trace/diff/compare.hpp"
#include "trace/spool.hpp"
#include "verify/result.hpp"

namespace cbp::verify {

// Throws FileError.
trace::Reader read_golden(const Golden& golden);
// For comparing it, on the left, with a run's events from this tick on.
trace::diff::Options comparing_with(const Golden& golden, std::uint64_t first_tick);

// Adds a verdict for each golden, and a failure for each that is missing, unreadable or different.
void check_goldens(const trace::Spool& spool, std::uint64_t first_tick, bool colour, Result& result);

struct GoldenUpdate {
    std::string path;
    bool created = false;
    std::string changes;  // how it differed
};

// Rewrites the goldens that do not match, and takes their failures out of the results. A golden is left alone, and its
// failures say why, if a run that names it stopped or failed in another way, or if those runs disagree about it.
// Results that passed need no `scenario`.
std::vector<GoldenUpdate> update_goldens(std::span<Result* const> results, const SimulationOptions& tuning);

std::string render_updates(const std::vector<GoldenUpdate>& updates);

}  // namespace cbp::verify
