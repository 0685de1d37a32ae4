#include <fmt/format.h>

#include <filesystem>

#include "commands.hpp"
#include "console.hpp"
#include "scenario_options.hpp"
#include "trace/diff/compare.hpp"
#include "trace/diff/render.hpp"
#include "trace/spool.hpp"
#include "verify/case.hpp"
#include "verify/suite/discovery.hpp"
#include "verify/tracing.hpp"
#include "view/run_report.hpp"

namespace cbp::app {
namespace {

using trace::diff::Side;
using trace::diff::Sides;

struct DiffArguments {
    Sides<std::string> paths;
    Sides<std::vector<std::string>> settings;
    std::vector<std::string> entities, ignored_entities, kinds, ignored_kinds;
    std::optional<std::uint64_t> tolerance, context, from, seed;
    std::string test, report;
    bool quiet = false;
    bool json = false;
    ScenarioOptions scenario;

    bool is_scenario(Side side) const { return verify::is_named_like_a_scenario(paths[side]); }
};

// One side: a trace file, or the run of a scenario.
class Source {
public:
    Source(const DiffArguments& arguments, Side side) : name_(arguments.paths[side]) {
        if (arguments.is_scenario(side)) play(arguments, side);
    }

    trace::Reader read() const { return sources_ ? spool_.read(name_) : trace::Reader::from_file(name_); }
    trace::diff::Run run() const { return sources_ ? trace::diff::Run{&spool_, &*sources_} : trace::diff::Run{}; }
    bool stopped() const { return result_.fault.has_value(); }
    view::Compared compared(const DiffArguments& arguments) const {
        const view::Replay replay{&result_, arguments.test, arguments.scenario.simulation_options()};
        return {[this] { return read(); }, sources_ ? std::optional(replay) : std::nullopt};
    }

private:
    void play(const DiffArguments& arguments, Side side) {
        ScenarioOptions options = arguments.scenario;
        const std::vector<std::string>& own = arguments.settings[side];
        options.settings.insert(options.settings.end(), own.begin(), own.end());
        const ScenarioFile file(name_);
        LoadOptions load = options.load_options(arguments.test);
        load.coverage = !arguments.report.empty();
        const Scenario scenario(file, load);
        sources_ = verify::sources_of(scenario);

        SimulationOptions chosen = verify::tracing_to(spool_, options.simulation_options());
        const std::vector<std::uint64_t> seeds = seeds_of(file, arguments.test);
        chosen.seed = arguments.seed || seeds.empty() ? arguments.seed : seeds.front();
        Simulation simulation(scenario, chosen);
        result_ = verify::result_of(simulation, false);
        result_.failures.clear();  // the question here is only whether the traces differ
        result_.command = verify::run_command(name_, arguments.test, chosen.seed, options.settings);
        print_error(verify::render_problems(result_, errors_take_colour()));
        if (!own.empty()) name_ += fmt::format(" ({})", fmt::join(own, ", "));
    }

    std::string name_;
    std::optional<Sources> sources_;  // if it is a run
    trace::Spool spool_;
    verify::Result result_;
};

void check_usage(const DiffArguments& arguments) {
    if (arguments.paths.left == "-" && arguments.paths.right == "-")
        throw UsageError("only one side can be standard input");
    const bool sets_up_runs = arguments.seed || !arguments.test.empty() || !arguments.scenario.settings.empty();
    if (sets_up_runs && !arguments.is_scenario(Side::left) && !arguments.is_scenario(Side::right))
        throw UsageError("--seed, --test and --set need a scenario, and both of these are traces");
    std::error_code unreadable;  // which the reader reports
    for (const Side side : trace::diff::both_sides) {
        if (!arguments.settings[side].empty() && !arguments.is_scenario(side))
            throw UsageError(fmt::format("{} is a trace, so it has no params to set", arguments.paths[side]));
        if (!arguments.report.empty() &&
            (arguments.paths[side] == "-" || std::filesystem::is_other(arguments.paths[side], unreadable)))
            throw UsageError("--report reads each trace more than once, so it needs files and not pipes");
    }
}

trace::diff::Options options_of(const DiffArguments& arguments) {
    const auto patterns = [](const std::vector<std::string>& texts) {
        return std::vector<trace::Pattern>(texts.begin(), texts.end());
    };
    trace::diff::Options options{.entities = {patterns(arguments.entities), patterns(arguments.ignored_entities)},
                                 .kinds = {patterns(arguments.kinds), patterns(arguments.ignored_kinds)},
                                 .first_tick = arguments.from.value_or(0),
                                 .tolerance = arguments.tolerance};
    options.context = arguments.context.value_or(options.context);
    return options;
}

Status diff(const DiffArguments& arguments) {
    check_usage(arguments);
    const Source left(arguments, Side::left);
    const Source right(arguments, Side::right);
    trace::Reader left_reader = left.read();
    trace::Reader right_reader = right.read();
    const trace::diff::Options options = options_of(arguments);
    const trace::diff::Result result = trace::diff::compare(left_reader, right_reader, options);

    const Sides<trace::diff::Run> runs{left.run(), right.run()};
    if (arguments.json)
        print(trace::diff::render_json(result, runs) + "\n");
    else if (!arguments.quiet)
        print(trace::diff::render_text(result, runs, output_takes_colour()));
    if (result.events == Sides<std::uint64_t>{} && !(options.entities.empty() && options.kinds.empty()))
        print_error("warning: no event passes the filters\n");
    if (!arguments.report.empty())
        write_whole_file(arguments.report,
                         view::diff_report({left.compared(arguments), right.compared(arguments)}, options));
    return left.stopped() || right.stopped() ? Status::stopped : result.matches() ? Status::passed : Status::failed;
}

}  // namespace

void add_diff(CommandLine& line) {
    constexpr std::uint64_t most_context = 1'000;
    const auto arguments = std::make_shared<DiffArguments>();
    Command command = line.add("diff", "Compare two traces or scenarios, and explain how they differ",
                               [arguments] { return diff(*arguments); });
    command.text("a", "A", arguments->paths.left, "The old trace (- is standard input), or a .yaml scenario to run")
        .required();
    command.text("b", "B", arguments->paths.right, "The new one").required();
    command.texts("--entity", "PATTERN", arguments->entities,
                  "Compare only these entities; * is any text (repeatable)");
    command.texts("--ignore-entity", "PATTERN", arguments->ignored_entities, "Leave these entities out (repeatable)");
    command.texts("--kind", "PATTERN", arguments->kinds,
                  "Compare only these kinds of event, such as state (repeatable)");
    command.texts("--ignore-kind", "PATTERN", arguments->ignored_kinds, "Leave these kinds out (repeatable)");
    command.count("--from", arguments->from, 0, trace::max_tick, "Leave out the events before this tick");
    command.count("--tolerance", arguments->tolerance, 0, trace::max_tick,
                  "Let events be this many ticks apart, and entities act in any order");
    command.count("--context", arguments->context, 0, most_context,
                  "Events to show around the difference (default: 3)");
    command.output("--report", arguments->report, "Write a page that shows both, as one HTML file");
    command.flag("--quiet", arguments->quiet, "Give only the exit status");
    command.flag("--json", arguments->json, "Print the comparison as JSON");
    command.count("--seed", arguments->seed, 0, ~std::uint64_t{0}, "Run scenarios with this seed");
    command.text("--test", "NAME", arguments->test, "Run this one of their `tests`");
    command.texts("--set-a", "NAME=VALUE", arguments->settings.left, "Like --set, for A alone");
    command.texts("--set-b", "NAME=VALUE", arguments->settings.right, "Like --set, for B alone");
    arguments->scenario.declare(command);
}

}  // namespace cbp::app
