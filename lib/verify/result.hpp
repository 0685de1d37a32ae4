// What became of one run, and how that is told.
#pragma once

#include <cbp/simulation.hpp>

#include "verify/status.hpp"

namespace cbp::verify {

// A failed expectation, input step or golden, or the fault that stopped the run.
struct Finding : Problem {
    std::string details;  // lines to show below it, such as a golden's differences
};

// How a golden stood against a run.
struct GoldenVerdict {
    Golden golden;
    bool matches = false;
    std::uint64_t digest = 0;  // of what it would have to hold, if it does not match
};

struct Result {
    std::optional<Scenario> scenario;  // which may be dropped once it has passed
    std::uint64_t seed = 0;
    std::uint64_t ticks = 0;
    std::optional<std::uint64_t> hash;
    std::vector<Metric> metrics;  // none after a fault
    std::vector<Finding> failures;
    std::optional<Finding> fault;
    std::vector<GoldenVerdict> goldens;   // none after a fault
    std::vector<std::uint64_t> coverage;  // by Scenario::coverage_points()
    std::string command;                  // that reproduces it, if the caller knows one

    Status status() const { return fault ? Status::stopped : failures.empty() ? Status::passed : Status::failed; }
};

// Finishes the run, without checking goldens as run_case() does. The hash takes time, so it is worked out only if asked
// for.
Result result_of(Simulation& simulation, bool with_hash);

inline const std::string& render(const Problem& problem, bool colour) {
    return colour ? problem.coloured_text : problem.text;
}
// Its failures and then its fault, each with an excerpt, and the command that reproduces them.
std::string render_problems(const Result& result, bool colour);
// One object, on one line: ok, ticks, hash, metrics, failures, error if it stopped on one, and then `more_keys`, each
// of which starts with a comma.
std::string render_json(const Result& result, std::string_view more_keys = {});
// An error or warning of loading.
std::string diagnostic_json(const Problem& problem);
// `name = value` lines.
std::string render_metrics(const Result& result);

}  // namespace cbp::verify
