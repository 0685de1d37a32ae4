#include <fmt/format.h>

#include <cstdlib>

#include "base/whole_file.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "scenario_options.hpp"
#include "verify/suite/report.hpp"

namespace cbp::app {
namespace {

struct TestArguments {
    std::vector<std::string> paths, filters;
    std::string junit, lcov;
    std::optional<double> min_coverage;
    bool update = false;
    bool coverage = false;
    bool quiet = false;
    bool json = false;
    ScenarioOptions scenario;
};

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

void show_progress(std::size_t done, std::size_t total) {
    print_error(done < total ? fmt::format("\r{} of {} tests", done, total) : "\r\x1b[K");
}

// Failures come last, where the eye lands in a log.
void print_report(const verify::Suite& suite, const TestArguments& arguments) {
    std::string text;
    if (!arguments.quiet) {
        for (const verify::Trial& trial : suite.trials) {
            if (trial.status() == Status::passed) text += verify::render_verdict(trial, output_takes_colour());
        }
        text += verify::render_leftovers(suite);
    }
    if (suite.coverage) text += suite.coverage->render_text();
    print(text + verify::render_updates(suite.updates));
    for (const verify::Trial& trial : suite.trials) {
        if (trial.status() == Status::passed) continue;
        print(verify::render_verdict(trial, output_takes_colour()));
        print_error(verify::render_problems(trial, errors_take_colour()));
    }
    if (!suite.trials.empty()) print(verify::render_totals(suite));
}

Status test(const TestArguments& arguments) {
    const bool on_github = environment("GITHUB_ACTIONS") == "true";
    const bool only_for_people = !arguments.json && arguments.junit.empty() && !on_github;
    const verify::Suite suite = verify::run_suite(
        arguments.paths, {.filters = arguments.filters,
                          .load = arguments.scenario.load_options(),
                          .settings = arguments.scenario.settings,
                          .tuning = arguments.scenario.simulation_options(),
                          .update = arguments.update,
                          .coverage = arguments.coverage || arguments.min_coverage || !arguments.lcov.empty(),
                          .min_coverage = arguments.min_coverage,
                          .colour = only_for_people && errors_take_colour() && output_takes_colour(),
                          .progress = errors_take_colour() ? show_progress : nullptr});

    if (!arguments.junit.empty()) write_whole_file(arguments.junit, verify::render_junit(suite));
    if (suite.coverage && !arguments.lcov.empty()) write_whole_file(arguments.lcov, suite.coverage->render_lcov());
    if (on_github) {
        const std::string workspace = environment("GITHUB_WORKSPACE");
        (arguments.json ? print_error : print)(verify::render_annotations(suite, workspace.empty() ? "." : workspace));
    }
    if (arguments.json) {
        for (const verify::Trial& trial : suite.trials)
            print_error(verify::render_problems(trial, errors_take_colour()));
        print(verify::render_json(suite) + "\n");
    } else {
        print_report(suite, arguments);
    }
    if (suite.trials.empty()) {
        print_error(fmt::format("no test {} in {}\n", arguments.filters.empty() ? "was found" : "matches the filter",
                                fmt::join(arguments.paths, ", ")));
    }
    return suite.status();
}

}  // namespace

void add_test(CommandLine& line) {
    const auto arguments = std::make_shared<TestArguments>();
    Command command = line.add("test", "Run every scenario, test and seed under some folders", [arguments] {
        if (arguments->junit == "-" || arguments->lcov == "-")
            throw UsageError("standard output holds the results\ngive --junit and --lcov a file");
        return test(*arguments);
    });
    command.texts("paths", "PATH", arguments->paths, "Scenarios, and folders of them").required();
    command.texts("--filter", "PATTERN", arguments->filters,
                  "Run only tests whose FILE:TEST contains this; * is any text (repeatable)");
    command.flag("--update", arguments->update, "Write the goldens that are missing or differ, and show the changes");
    command.flag("--quiet", arguments->quiet, "Do not list what passes");
    command.flag("--json", arguments->json, "Print the results as JSON");
    command.output("--junit", arguments->junit, "Write the results as JUnit XML");
    command.flag("--coverage", arguments->coverage, "Show which states, transitions and replies no test reached");
    command.output("--lcov", arguments->lcov, "Write the coverage as an lcov file");
    command.number("--min-coverage", "PERCENT", arguments->min_coverage, 0, 100, "Fail if the coverage is lower");
    arguments->scenario.declare(command);
}

}  // namespace cbp::app
