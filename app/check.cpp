#include <fmt/format.h>

#include <set>

#include "commands.hpp"
#include "console.hpp"
#include "scenario_options.hpp"
#include "verify/parallel.hpp"
#include "verify/quoting.hpp"
#include "verify/result.hpp"
#include "verify/suite/discovery.hpp"

namespace cbp::app {
namespace {

struct CheckArguments {
    std::vector<std::string> paths;
    bool json = false;
    ScenarioOptions scenario;
};

Status check(const CheckArguments& arguments) {
    const unsigned threads = arguments.scenario.simulation_options().threads;
    const std::map<std::string, std::string> params = arguments.scenario.load_options().params;
    verify::Discovery found = verify::discover(arguments.paths, threads);
    std::vector<verify::FoundScenario>& scenarios = found.scenarios;
    for (const std::string& path : found.yarn) scenarios.push_back({path, ScenarioFile(path)});
    std::vector<std::vector<Problem>> problems(scenarios.size());
    verify::in_parallel(scenarios.size(), threads,
                        [&](std::size_t place) { problems[place] = scenarios[place].file.check(params); });

    Status status = scenarios.empty() ? Status::no_verdict : Status::passed;
    std::set<std::string> seen;  // a file that several include would repeat itself
    std::vector<std::string> items;
    for (const std::vector<Problem>& of_one_file : problems) {
        for (const Problem& problem : of_one_file) {
            if (!problem.warning) status = Status::bad_input;
            const auto [item, is_new] = seen.insert(verify::diagnostic_json(problem));
            if (!is_new) continue;
            items.push_back(*item);
            print_error(verify::render(problem, errors_take_colour()));
        }
    }
    if (scenarios.empty()) print_error(fmt::format("no scenario was found in {}\n", fmt::join(arguments.paths, ", ")));
    if (arguments.json) {
        const auto path_json = [](const verify::FoundScenario& scenario) { return verify::json_text(scenario.path); };
        print(fmt::format("{{\"ok\":{},\"files\":{},\"diagnostics\":[{}]}}\n", status == Status::passed,
                          verify::json_list(scenarios, path_json), fmt::join(items, ",")));
    }
    return status;
}

}  // namespace

void add_check(CommandLine& line) {
    const auto arguments = std::make_shared<CheckArguments>();
    Command command = line.add("check", "Load scenarios, and report every error and warning",
                               [arguments] { return check(*arguments); });
    command.texts("paths", "PATH", arguments->paths, "Scenarios, and folders of them").required();
    command.flag("--json", arguments->json, "Print the errors and warnings as JSON");
    arguments->scenario.declare(command);
}

}  // namespace cbp::app
