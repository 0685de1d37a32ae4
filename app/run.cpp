#include <fmt/format.h>

#include "commands.hpp"
#include "console.hpp"
#include "scenario_options.hpp"
#include "trace/writer.hpp"
#include "verify/result.hpp"

namespace cbp::app {
namespace {

struct RunArguments {
    std::string path, test, trace;
    std::optional<std::uint64_t> seed;
    bool quiet = false;
    bool json = false;
    ScenarioOptions scenario;
};

Status run(const RunArguments& arguments) {
    const auto file = or_fail(engine::ScenarioFile::open(arguments.path));
    const std::string trace = !arguments.trace.empty() || arguments.quiet || arguments.json ? arguments.trace : "-";
    const auto compiled = or_fail(file->compile(test_named(*file, arguments.test), arguments.scenario.overrides(),
                                                {.traces = !trace.empty(), .passes = arguments.scenario.passes()}));
    std::optional<trace::Writer> writer;
    if (!trace.empty()) writer.emplace(trace);
    engine::Run run(compiled, {arguments.seed, arguments.scenario.tuning(), writer ? &*writer : nullptr});
    const verify::Result result = verify::result_of(run, compiled, arguments.json);
    if (writer) writer->finish();
    print_error(verify::render_problems(result, errors_take_colour()));
    if (arguments.json) print(verify::render_json(result) + "\n");
    return result.status();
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
    command.flag("--quiet", arguments->quiet, "Print only what fails");
    command.flag("--json", arguments->json, "Print the result as JSON in place of the trace");
    arguments->scenario.declare(command);
}

}  // namespace cbp::app
