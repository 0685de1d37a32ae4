// The page that shows a run, or two side by side.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "trace/diff/compare.hpp"
#include "verify/result.hpp"

namespace cbp::view {

// A report plays the run again, knowing by then how long it is and where it went wrong, and so what detail to keep.
// The result's scenario must have events, and should count coverage.
struct Replay {
    const verify::Result* result = nullptr;
    std::string test;
    SimulationOptions tuning;
    std::optional<std::string_view> snapshot;  // that it was resumed from
};

// Opens on the first problem. If a golden differs, it is shown beside the run.
std::string run_report(const Replay& replay);

// One side of a comparison.
struct Compared {
    std::function<trace::Reader()> read;  // from the start, each time
    std::optional<Replay> replay;         // if there is a run behind the trace
};

std::string diff_report(const trace::diff::Sides<Compared>& sides, trace::diff::Options options);

}  // namespace cbp::view
