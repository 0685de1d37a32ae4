#include "verify/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "verify/parallel.hpp"

namespace cbp::verify {

void Trial::run(const Scenario& scenario, std::span<const std::uint64_t> seeds, const CaseOptions& options) {
    runs = std::max<std::size_t>(seeds.size(), 1);
    coverage.assign(scenario.coverage_points().size(), 0);
    std::mutex mutex;
    std::map<std::size_t, Result> kept;
    in_parallel(runs, options.run.threads, [&](std::size_t number) {
        CaseOptions own = options;
        if (!seeds.empty()) own.run.seed = seeds[number];
        if (number > 0) {
            own.sink = nullptr;
            own.run.question.reset();
            own.visit = nullptr;
        }
        Result result = run_case(scenario, own);

        const std::scoped_lock lock(mutex);
        std::ranges::transform(coverage, result.coverage, coverage.begin(), std::plus());
        if (number > 0 && result.status() == Status::passed && result.goldens.empty()) return;
        result.command = run_command(path, test, own.run.seed, settings);
        kept.emplace(number, std::move(result));
    });
    for (auto& [number, result] : kept) results.push_back(std::move(result));
}

Status Trial::status() const { return results.empty() ? Status::bad_input : worst().status(); }

const Result& Trial::worst() const { return *std::ranges::max_element(results, {}, &Result::status); }

std::vector<std::uint64_t> Trial::failing_seeds() const {
    std::vector<std::uint64_t> seeds;
    for (const Result& result : results) {
        if (result.status() != Status::passed) seeds.push_back(result.seed);
    }
    return seeds;
}

std::string render_problems(const Trial& trial, bool colour) {
    std::string text;
    if (trial.status() == Status::bad_input) {
        for (const Problem& error : trial.errors) text += render(error, colour);
        return fmt::format("{}to reproduce: {}\n", text, run_command(trial.path, trial.test, {}, trial.settings));
    }
    const std::vector<std::uint64_t> seeds = trial.failing_seeds();
    if (trial.runs > 1 && !seeds.empty()) {
        constexpr std::size_t most_listed = 10;
        text = fmt::format("{} of {} seeds failed: {}{}. Under seed {}:\n", seeds.size(), trial.runs,
                           fmt::join(std::span(seeds).first(std::min(seeds.size(), most_listed)), ", "),
                           seeds.size() > most_listed ? " and more" : "", trial.worst().seed);
    }
    return text + render_problems(trial.worst(), colour);
}

}  // namespace cbp::verify
