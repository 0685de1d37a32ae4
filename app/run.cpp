#include <fmt/format.h>

#include "commands.hpp"
#include "console.hpp"
#include "scenario_options.hpp"
#include "stops.hpp"
#include "store/bytes.hpp"
#include "trace/writer.hpp"
#include "verify/goldens.hpp"
#include "verify/quoting.hpp"
#include "verify/trial.hpp"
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

std::string read_snapshot(const std::string& path) {
    std::variant<std::string, LoadError> bytes = read_file_up_to(path, snapshot_bytes);
    if (const auto* error = std::get_if<LoadError>(&bytes)) throw store::SnapshotError(error->message);
    return std::get<std::string>(std::move(bytes));
}

// A test is run under each of its seeds, unless one is asked for.
std::vector<std::uint64_t> seeds_of(const RunArguments& arguments, const model::Test* test) {
    if (arguments.seed) return {*arguments.seed};
    return test != nullptr && arguments.resume.empty() ? test->seeds : std::vector<std::uint64_t>();
}

void play(verify::Trial& trial, const std::shared_ptr<const engine::Compiled>& compiled, const model::Test* test,
          const RunArguments& arguments, Stops& stops, std::optional<std::string>& snapshot) try {
    if (!arguments.resume.empty()) snapshot = read_snapshot(arguments.resume);
    std::optional<trace::Writer> writer;
    if (!arguments.trace_path().empty()) writer.emplace(arguments.trace_path());
    verify::CaseOptions options{.run = {.tuning = arguments.scenario.tuning(), .sink = writer ? &*writer : nullptr},
                                .with_hash = arguments.json,
                                .colour = errors_take_colour() && !arguments.json};
    options.snapshot = snapshot;
    stops.attach(options);
    trial.run(compiled, seeds_of(arguments, test), options);
    if (writer) writer->finish();
    if (options.snapshot) trial.results.front().command += " --resume=" + verify::shell_word(arguments.resume);
} catch (const store::SnapshotError& error) {
    throw FileError(fmt::format("cannot resume from {}: {}", arguments.resume, error.what()));
}

Status run(const RunArguments& arguments) {
    check_usage(arguments);
    const std::string path = starting_at(arguments.path, arguments.start);
    const auto file = or_fail(engine::ScenarioFile::open(path));
    const model::Test* test = test_named(*file, arguments.test);
    verify::Trial trial{path, arguments.test, arguments.scenario.overrides()};
    // A snapshot remembers what `watch` last traced, so that the trace can go on from it.
    const bool explains = !arguments.stops.why.empty();
    const bool reports = !arguments.report.empty();
    const bool traces = reports || !arguments.trace_path().empty() || explains || !arguments.stops.save.empty() ||
                        !arguments.resume.empty();
    const auto compiled = or_fail(file->compile(
        test, trial.overrides,
        {.traces = traces, .coverage = reports, .explains = explains, .passes = arguments.scenario.passes()}));

    Stops stops(arguments.stops, compiled->program.rate);
    std::optional<std::string> snapshot;
    play(trial, compiled, test, arguments, stops, snapshot);
    if (arguments.update) {
        std::vector<verify::Result*> results;
        for (verify::Result& result : trial.results) results.push_back(&result);
        print_error(verify::render_updates(verify::update_goldens(results, arguments.scenario.tuning())));
    }

    const verify::Why* why = stops.answer();
    if (why != nullptr && !arguments.json) print(why->render_text(compiled->sources));
    if (!arguments.quiet && !arguments.json) {
        print_error(verify::render_metrics(trial.results.front()));
        if (trial.runs > 1) {
            print_error(fmt::format("that was seed {}; {} of the test's {} seeds passed\n", trial.results.front().seed,
                                    trial.runs - trial.failing_seeds().size(), trial.runs));
        }
    }
    print_error(verify::render_problems(trial, errors_take_colour()));
    if (reports)
        write_whole_file(arguments.report,
                         view::run_report({&trial.worst(), arguments.test, arguments.scenario.tuning(), snapshot}));
    if (!stops.objection().empty()) {
        if (trial.status() != Status::stopped) throw UsageError(stops.objection());
        print_error(stops.objection() + "\n");
    }
    if (arguments.json) {
        std::string more;
        if (trial.runs > 1)
            more = fmt::format(R"(,"runs":{},"failing_seeds":[{}])", trial.runs, fmt::join(trial.failing_seeds(), ","));
        if (why != nullptr) more += R"(,"why":)" + why->render_json(compiled->sources);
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
