#include <fmt/format.h>

#include "base/read_file.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "scenario_options.hpp"
#include "stops.hpp"
#include "trace/writer.hpp"
#include "verify/goldens.hpp"
#include "verify/quoting.hpp"
#include "verify/trial.hpp"
#include "verify/why.hpp"
#include "view/run_report.hpp"

namespace cbp::app {
namespace {

constexpr std::size_t snapshot_bytes = std::size_t{4} << 30;

struct RunArguments {
    std::string path, start, test, trace, resume, report;
    std::optional<std::uint64_t> seed;
    bool quiet = false;
    bool json = false;
    bool update = false;
    StopArguments stops;
    ScenarioOptions scenario;

    // Standard output holds one thing: the trace, unless another is asked for.
    std::string trace_path() const { return trace.empty() && !quiet && !json && stops.why.empty() ? "-" : trace; }
};

void check_usage(const RunArguments& arguments) {
    if (arguments.trace == "-" && (arguments.json || !arguments.stops.why.empty())) {
        throw UsageError(fmt::format("{} and `--trace -` both want standard output\ngive --trace a file",
                                     arguments.json ? "--json" : "--why"));
    }
    if (!arguments.resume.empty() && arguments.seed)
        throw UsageError("--resume goes on with the snapshot's seed, not --seed");
    if (!arguments.resume.empty() && arguments.update)
        throw UsageError("--update needs a whole run, and --resume plays a part");
}

FileError cannot_resume(const std::string& path, std::string_view reason) {
    return FileError(fmt::format("cannot resume from {}: {}", path, reason));
}

std::optional<std::string> read_snapshot(const std::string& path) {
    if (path.empty()) return std::nullopt;
    std::variant<std::string, LoadError> bytes = read_file_up_to(path, snapshot_bytes);
    if (const auto* error = std::get_if<LoadError>(&bytes)) throw cannot_resume(path, error->message);
    return std::get<std::string>(std::move(bytes));
}

// Only what is asked for is compiled in.
Scenario load(const ScenarioFile& file, const RunArguments& arguments) {
    LoadOptions options = arguments.scenario.load_options(arguments.test);
    options.coverage = !arguments.report.empty();
    options.explains = !arguments.stops.why.empty();
    // A snapshot remembers what `watch` last traced, so that the trace can go on from it.
    options.events = !arguments.report.empty() || !arguments.trace_path().empty() || !arguments.stops.save.empty() ||
                     !arguments.resume.empty();
    // A snapshot that a host saved may hold what the scenario's own code could never have done.
    options.sealed = arguments.resume.empty();
    return Scenario(file, options);
}

// A test is run under each of its seeds, unless one is asked for.
std::vector<std::uint64_t> seeds_to_run(const ScenarioFile& file, const RunArguments& arguments) {
    if (arguments.seed) return {*arguments.seed};
    return arguments.resume.empty() ? seeds_of(file, arguments.test) : std::vector<std::uint64_t>();
}

void play(verify::Trial& trial, const Scenario& scenario, std::span<const std::uint64_t> seeds,
          const RunArguments& arguments, Stops& stops, const std::optional<std::string>& snapshot) {
    std::optional<trace::Writer> writer;
    if (!arguments.trace_path().empty()) writer.emplace(arguments.trace_path());
    verify::CaseOptions options{.run = arguments.scenario.simulation_options(),
                                .sink = writer ? &*writer : nullptr,
                                .with_hash = arguments.json,
                                .colour = errors_take_colour() && !arguments.json,
                                .snapshot = snapshot};
    stops.attach(options);
    try {
        trial.run(scenario, seeds, options);
    } catch (const Error& error) {
        if (!snapshot) throw;
        throw cannot_resume(arguments.resume, error.what());
    }
    if (writer) writer->finish();
    if (snapshot) trial.results.front().command += " --resume=" + verify::shell_word(arguments.resume);
}

Status run(const RunArguments& arguments) {
    check_usage(arguments);
    verify::Trial trial{starting_at(arguments.path, arguments.start), arguments.test, arguments.scenario.settings};
    const ScenarioFile file(trial.path);
    const Scenario scenario = load(file, arguments);
    const SimulationOptions tuning = arguments.scenario.simulation_options();
    Stops stops(arguments.stops, scenario);
    const std::optional<std::string> snapshot = read_snapshot(arguments.resume);
    play(trial, scenario, seeds_to_run(file, arguments), arguments, stops, snapshot);
    if (arguments.update) {
        std::vector<verify::Result*> results;
        for (verify::Result& result : trial.results) results.push_back(&result);
        print_error(verify::render_updates(verify::update_goldens(results, tuning)));
    }

    const std::optional<Explanation>& why = stops.answer();
    if (why && !arguments.json) print(verify::render_text(*why, scenario));
    if (!arguments.quiet && !arguments.json) {
        print_error(verify::render_metrics(trial.results.front()));
        if (trial.runs > 1) {
            print_error(fmt::format("that was seed {}; {} of the test's {} seeds passed\n", trial.results.front().seed,
                                    trial.runs - trial.failing_seeds().size(), trial.runs));
        }
    }
    print_error(verify::render_problems(trial, errors_take_colour()));
    if (!arguments.report.empty())
        write_whole_file(arguments.report, view::run_report({&trial.worst(), arguments.test, tuning, snapshot}));
    if (!stops.objection().empty()) {
        if (trial.status() != Status::stopped) throw UsageError(stops.objection());
        print_error(stops.objection() + "\n");
    }
    if (arguments.json) {
        std::string more;
        if (trial.runs > 1)
            more = fmt::format(R"(,"runs":{},"failing_seeds":[{}])", trial.runs, fmt::join(trial.failing_seeds(), ","));
        if (why) more += R"(,"why":)" + verify::render_json(*why, scenario);
        print(verify::render_json(trial.worst(), more) + "\n");
    }
    return trial.status();
}

}  // namespace

void add_run(CommandLine& line) {
    const auto arguments = std::make_shared<RunArguments>();
    Command command = line.add("run", "Run a scenario, print its trace and check its expectations",
                               [arguments] { return run(*arguments); });
    command.text("file", "FILE", arguments->path, "The scenario").required();
    command.text("--start", "NODE", arguments->start, "Of Yarn: make one talk, from this node");
    command.count("--seed", arguments->seed, 0, ~std::uint64_t{0}, "Use this seed");
    command.text("--test", "NAME", arguments->test,
                 "Run one of its `tests`, under each of its seeds; the first is traced");
    command.output("--trace", arguments->trace,
                   "Write the trace here: - is standard output, .jsonl is JSON Lines, .zst compresses");
    command.output("--report", arguments->report, "Write a page that shows the run, as one HTML file");
    command.flag("--quiet", arguments->quiet, "Print only what fails");
    command.flag("--update", arguments->update, "Write the goldens that are missing or differ, and show the changes");
    command.flag("--json", arguments->json, "Print the result as JSON in place of the trace");
    arguments->stops.declare(command);
    command.text("--resume", "PATH", arguments->resume, "Go on from a snapshot");
    arguments->scenario.declare(command);
}

}  // namespace cbp::app
