#include "study/sweep.hpp"

#include "commands.hpp"
#include "study/grid.hpp"
#include "study_options.hpp"

namespace cbp::app {
namespace {

struct SweepArguments {
    std::string seeds = "1..1000";
    std::vector<std::string> over;
    StudyOptions study;
};

Status sweep(const SweepArguments& arguments) {
    return arguments.study.conduct([&](const study::Subject& subject, study::Resources resources) {
        const study::SweepPlan plan{study::parse_grid(subject, arguments.over), study::parse_seeds(arguments.seeds),
                                    arguments.study.out};
        return study::sweep(subject, plan, std::move(resources));
    });
}

}  // namespace

void add_sweep(CommandLine& line) {
    const auto arguments = std::make_shared<SweepArguments>();
    Command command = line.add("sweep", "Run many seeds over a grid of params, and judge the goals",
                               [arguments] { return sweep(*arguments); });
    command.text("--seeds", "A..B", arguments->seeds, "The seeds of every point (default: 1..1000)");
    command.texts("--over", "NAME=VALUES", arguments->over,
                  "Try each of a,b,c or of low..high:step for a param or a cell (repeatable)");
    arguments->study.declare(command);
    command.output("--out", arguments->study.out, "Write a CSV file with a row for each run");
}

}  // namespace cbp::app
