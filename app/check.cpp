#include "commands.hpp"
#include "console.hpp"
#include "scenario_options.hpp"

namespace cbp::app {
namespace {

Status check(const std::vector<std::string>& paths) {
    Status status = Status::passed;
    for (const std::string& path : paths) {
        engine::Loaded<engine::ScenarioFile> file = engine::ScenarioFile::open(path);
        if (file.value) file = file.value->check();
        print_error(file.render(Severity::warning, errors_take_colour()));
        if (!file.value) status = Status::bad_input;
    }
    return status;
}

}  // namespace

void add_check(CommandLine& line) {
    const auto paths = std::make_shared<std::vector<std::string>>();
    Command command =
        line.add("check", "Load scenarios, and report every error and warning", [paths] { return check(*paths); });
    command.texts("paths", "PATH", *paths, "Scenarios").required();
}

}  // namespace cbp::app
