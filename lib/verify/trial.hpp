// A trial is a scenario as written, or one of its tests, run under each of its seeds.
#pragma once

#include "verify/case.hpp"

namespace cbp::verify {

struct Trial {
    std::string path;
    std::string test;                   // empty for the file as written
    std::vector<std::string> settings;  // for the command that reproduces it

    std::vector<Problem> errors;  // if it did not load

    std::size_t runs = 0;
    // In the order of the seeds: the first run, and of the others those that failed or have goldens.
    std::vector<Result> results;
    std::vector<std::uint64_t> coverage;  // of all runs, by Scenario::coverage_points()
    double seconds = 0;

    // No seeds means the scenario's own. Only the first run gets the sink, the question and the visit.
    void run(const Scenario& scenario, std::span<const std::uint64_t> seeds, const CaseOptions& options);

    std::string label() const { return test.empty() ? path : path + ":" + test; }
    Status status() const;
    // The first run that stopped, or else that failed, or else the first of all. It must have loaded.
    const Result& worst() const;
    std::vector<std::uint64_t> failing_seeds() const;
};

// Why it did not load or pass, and the command that shows it again. Of several failing seeds, one is told in full.
std::string render_problems(const Trial& trial, bool colour);

}  // namespace cbp::verify
