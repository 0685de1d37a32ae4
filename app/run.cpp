#include <algorithm>

#include "commands.hpp"
#include "console.hpp"
#include "scenario_options.hpp"
#include "trace/writer.hpp"
#include "verify/case.hpp"
#include "verify/goldens.hpp"
#include "view/run_report.hpp"

namespace cbp::app {
namespace {

struct RunArguments {
    std::string path, test, trace, report;
    std::optional<std::uint64_t> seed;
    bool quiet = false;
    bool json = false;
    bool update = false;
    ScenarioOptions scenario;
};

// A test is run under each of its seeds, unless one is asked for.
std::vector<std::optional<std::uint64_t>> seeds_of(const RunArguments& arguments, const model::Test* test) {
    if (arguments.seed || test == nullptr || test->seeds.empty()) return {arguments.seed};
    return {test->seeds.begin(), test->seeds.end()};
}

Status run(const RunArguments& arguments) {
    if (arguments.json && arguments.trace == "-")
        throw UsageError("--json and `--trace -` both want standard output\ngive --trace a file");
    const auto file = or_fail(engine::ScenarioFile::open(arguments.path));
    const model::Test* test = test_named(*file, arguments.test);
    const std::vector<model::Override> overrides = arguments.scenario.overrides();
    const std::string trace = !arguments.trace.empty() || arguments.quiet || arguments.json ? arguments.trace : "-";
    const auto compiled = or_fail(file->compile(test, overrides,
                                                {.traces = !trace.empty() || !arguments.report.empty(),
                                                 .coverage = !arguments.report.empty(),
                                                 .passes = arguments.scenario.passes()}));

    std::vector<verify::Result> results;
    for (const std::optional<std::uint64_t> seed : seeds_of(arguments, test)) {
        std::optional<trace::Writer> writer;
        if (!trace.empty() && results.empty()) writer.emplace(trace);
        results.push_back(
            verify::run_case(compiled, {.run = {seed, arguments.scenario.tuning(), writer ? &*writer : nullptr},
                                        .with_hash = arguments.json,
                                        .colour = errors_take_colour() && !arguments.json}));
        results.back().command = verify::run_command(arguments.path, arguments.test, seed, overrides);
        if (writer) writer->finish();
    }
    if (arguments.update) {
        std::vector<verify::Result*> all;
        for (verify::Result& result : results) all.push_back(&result);
        print_error(verify::render_updates(verify::update_goldens(all, arguments.scenario.tuning())));
    }
    const verify::Result& worst = *std::ranges::max_element(results, {}, &verify::Result::status);
    if (!arguments.quiet && !arguments.json) print_error(verify::render_metrics(results.front()));
    print_error(verify::render_problems(worst, errors_take_colour()));
    if (!arguments.report.empty())
        write_whole_file(arguments.report, view::run_report({&worst, arguments.test, arguments.scenario.tuning()}));
    if (arguments.json) print(verify::render_json(worst) + "\n");
    return worst.status();
}

}  // namespace

void add_run(CommandLine& line) {
    const auto arguments = std::make_shared<RunArguments>();
    Command command = line.add("run", "Run a scenario, print its trace and check its expectations",
                               [arguments] { return run(*arguments); });
    command.text("file", "FILE", arguments->path, "The scenario").required();
    command.count("--seed", arguments->seed, 0, ~std::uint64_t{0}, "Use this seed");
    command.text("--test", "NAME", arguments->test, "Run one of its `tests`");
    command.text("--trace", "PATH", arguments->trace,
                 "Write the trace here: - is standard output, .jsonl is JSON Lines, .zst compresses");
    command.text("--report", "PATH", arguments->report, "Write a page that shows the run, as one HTML file");
    command.flag("--quiet", arguments->quiet, "Print only what fails");
    command.flag("--update", arguments->update, "Write the goldens that are missing or differ");
    command.flag("--json", arguments->json, "Print the result as JSON in place of the trace");
    arguments->scenario.declare(command);
}

}  // namespace cbp::app
