// Runs every test under some paths.
#pragma once

#include "verify/coverage.hpp"
#include "verify/goldens.hpp"
#include "verify/trial.hpp"

namespace cbp::verify {

struct SuiteOptions {
    std::vector<std::string> filters;   // if any, a trial's label must contain one of these patterns
    LoadOptions load;                   // but for the test, the events and the coverage
    std::vector<std::string> settings;  // its params as they were given, for the commands that reproduce failures
    SimulationOptions tuning;
    bool update = false;
    bool coverage = false;
    std::optional<double> min_coverage;  // in percent; needs `coverage`
    bool colour = false;
    // Called from any thread, but never from two at once.
    std::function<void(std::size_t done, std::size_t total)> progress;
};

// Apart from the trials' seconds, it is the same for any number of threads.
struct Suite {
    std::vector<Trial> trials;                   // the results of those that passed have no `scenario`
    std::vector<std::string> included, foreign;  // as in Discovery
    std::vector<std::string> orphans;            // traces that no test names; known only if every test loaded and ran
    std::vector<GoldenUpdate> updates;
    std::optional<Coverage> coverage;
    std::optional<double> min_coverage;

    std::size_t count(Status status) const;
    bool lacks_coverage() const { return coverage && coverage->overall().percent() < min_coverage.value_or(0); }
    Status status() const;
};

Suite run_suite(const std::vector<std::string>& paths, const SuiteOptions& options);

}  // namespace cbp::verify
