// A case is one compiled scenario under one seed.
#pragma once

#include <functional>

#include "trace/event.hpp"
#include "verify/result.hpp"

namespace cbp::verify {

struct CaseOptions {
    SimulationOptions run;
    trace::Sink* sink = nullptr;  // gets every event
    bool with_hash = false;
    bool colour = false;  // in the differences from a golden
    // Goes on from here, and compares goldens from the next tick. Throws Error.
    std::optional<std::string_view> snapshot;
    // May play the run and look at it. It finishes only when told to.
    std::function<void(Simulation&)> visit;
};

// Plays it to the end and checks everything, goldens included. It writes no file.
Result run_case(const Scenario& scenario, const CaseOptions& options = {});

// The `cbp-sim run` that plays a case again, quoted for a shell. An empty test is the file as written.
// Each setting is `NAME=VALUE`.
std::string run_command(const std::string& path, const std::string& test, std::optional<std::uint64_t> seed,
                        const std::vector<std::string>& settings);

}  // namespace cbp::verify
