#include "explore/explore.hpp"

#include <fmt/format.h>

#include <charconv>
#include <chrono>

#include "base/whole_file.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "engine_options.hpp"
#include "status_line.hpp"
#include "verify/quoting.hpp"

namespace cbp::app {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double default_budget_seconds = 30;
constexpr std::uint64_t most_megabytes = 100'000;  // the states and moves in so much can be counted in 32 bits

struct ExploreArguments {
    std::string path, start, budget, out;
    std::optional<std::uint64_t> seed, most_moves, megabytes;
    bool all = false;
    bool json = false;
    EngineOptions scenario;
};

double seconds_in(const std::string& budget) {
    double number = 0;
    const auto [rest, error] = std::from_chars(budget.data(), budget.data() + budget.size(), number);
    const std::string_view unit = rest;
    const double seconds = unit.empty() || unit == "s" ? 1
                           : unit == "ms"              ? 0.001
                           : unit == "min"             ? 60
                           : unit == "h"               ? 3600
                                                       : 0;
    if (error != std::errc{} || !(number * seconds > 0))
        throw UsageError(fmt::format("--budget takes a time such as 500ms, 10s, 5min or 1h, not '{}'", budget));
    return number * seconds;
}

std::string command_for(const ExploreArguments& arguments) {
    std::string command = "cbp-sim explore " + verify::shell_word(arguments.path);
    for (const std::string& setting : arguments.scenario.settings) command += " --set " + verify::shell_word(setting);
    if (!arguments.start.empty()) command += " --start " + verify::shell_word(arguments.start);
    if (arguments.seed) command += fmt::format(" --seed {}", *arguments.seed);
    if (!arguments.budget.empty()) command += " --budget " + arguments.budget;
    if (arguments.most_moves) command += fmt::format(" --max-moves {}", *arguments.most_moves);
    if (arguments.megabytes) command += fmt::format(" --memory {}", *arguments.megabytes);
    return arguments.all ? command + " --all" : command;
}

Status search(const ExploreArguments& arguments) {
    const Clock::time_point start = Clock::now();
    const auto seconds = [&] { return std::chrono::duration<double>(Clock::now() - start).count(); };
    // A budget of moves alone gives the same result on every machine.
    const double budget = !arguments.budget.empty() ? seconds_in(arguments.budget)
                          : arguments.most_moves    ? std::numeric_limits<double>::infinity()
                                                    : default_budget_seconds;
    explore::Options options{.seed = arguments.seed,
                             .tuning = arguments.scenario.tuning(),
                             .goes_on = arguments.all,
                             .overrides = arguments.scenario.overrides(),
                             .out = arguments.out};
    options.most_moves = arguments.most_moves.value_or(options.most_moves);
    options.most_bytes = arguments.megabytes.value_or(explore::default_megabytes) << 20;
    const auto file = or_throw(engine::ScenarioFile::open(starting_at(arguments.path, arguments.start)));
    const auto compiled = or_throw(file->compile(nullptr, options.overrides, {.traces = false}));
    refuse_to_overwrite("--out", arguments.out, compiled->sources);

    StatusLine status;
    options.may_go_on = [&](const explore::Progress& progress) {
        if (status.is_due()) {
            status.show(fmt::format("exploring: {:.0f} s, {} states, {} moves{}", seconds(), progress.states,
                                    progress.moves, progress.faults == 0 ? "" : ", found a fault"));
        }
        return seconds() < budget;
    };
    const explore::Report report = explore::explore(compiled, options);
    status.clear();

    const explore::Delivery delivery{seconds(), arguments.out, command_for(arguments)};
    print_error(explore::render_faults(report, delivery, errors_take_colour()));
    if (!arguments.out.empty() && !report.faults.empty())
        write_whole_file(arguments.out, report.faults.front().reproduction);
    print(arguments.json ? explore::render_json(report, delivery) + "\n" : explore::render_summary(report, delivery));
    return report.status();
}

}  // namespace

void add_explore(CommandLine& line) {
    const auto arguments = std::make_shared<ExploreArguments>();
    Command command =
        line.add("explore", "Search a scenario's moves for errors, failed checks, dead ends and soft-locks",
                 [arguments] { return search(*arguments); });
    command.text("file", "FILE", arguments->path, "The scenario, or a .yarn file, a folder of them or a .yarnproject")
        .required();
    command.text("--start", "NODE", arguments->start, "Of Yarn: make one talk, from this node");
    command.text("--budget", "TIME", arguments->budget, "Search for this long, as in 10s or 5min (default: 30s)");
    command.count("--max-moves", arguments->most_moves, 1, ~std::uint64_t{0},
                  "Stop after about this many moves, with the same result on every machine");
    command.count("--memory", arguments->megabytes, 1, most_megabytes,
                  "Keep at most this many MiB of states (default: 1024)");
    command.flag("--all", arguments->all, "After a fault, go on even when nothing new turns up");
    command.text("--out", "PATH", arguments->out, "Save the shortest reproduction here, as a scenario");
    command.count("--seed", arguments->seed, 0, (std::uint64_t{1} << 53) - 1, "Use this seed");
    command.flag("--json", arguments->json, "Print the result as JSON");
    arguments->scenario.declare(command);
}

}  // namespace cbp::app
