#include "study/tune.hpp"

#include "base/whole_file.hpp"
#include "commands.hpp"
#include "study/limits.hpp"
#include "study/render.hpp"
#include "study_options.hpp"

namespace cbp::app {
namespace {

struct TuneArguments {
    std::optional<std::uint64_t> budget, seed;
    StudyOptions study;
};

Status tune(const TuneArguments& arguments) {
    study::TunePlan plan;
    plan.budget = arguments.budget.value_or(plan.budget);
    plan.seed = arguments.seed.value_or(plan.seed);
    return arguments.study.conduct([&](const study::Subject& subject, study::Resources resources) {
        // Opened first, so that a path that cannot be written does not cost a search.
        std::optional<WholeFile> out;
        if (!arguments.study.out.empty()) out.emplace(arguments.study.out);
        study::TuneResult result = study::tune(subject, plan, std::move(resources));
        if (out) {
            out->write(study::render_scenario(subject, result, arguments.study.out));
            out->commit();
        }
        return result;
    });
}

}  // namespace

void add_tune(CommandLine& line) {
    const auto arguments = std::make_shared<TuneArguments>();
    Command command = line.add("tune", "Search the params that have ranges for values that meet the goals",
                               [arguments] { return tune(*arguments); });
    command.count("--budget", arguments->budget, 1, limits::study_runs, "The most runs to make (default: 200000)")
        .shown_as("RUNS");
    command.count("--seed", arguments->seed, 0, limits::tuner_seed, "The seed of the search itself (default: 1)");
    arguments->study.declare(command);
    command.text("--out", "PATH", arguments->study.out, "Write a scenario that includes FILE and sets the answer");
}

}  // namespace cbp::app
