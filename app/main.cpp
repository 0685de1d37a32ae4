#include <fmt/format.h>

#include <algorithm>

#include "base/whole_file.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "scenario_options.hpp"
#include "verify/result.hpp"

namespace cbp::app {
namespace {

Status run_command(int argc, char** argv) {
    CommandLine line;
    add_run(line);
    add_check(line);
    add_explore(line);
    add_sweep(line);
    add_tune(line);
    add_graph(line);
    add_play(line);
    add_test(line);
    add_diff(line);
    add_init(line);
    add_schema(line);
    add_serve(line);
    add_manual(line);
    return line.run(argc, argv);
}

Status refuse(const LoadFailure& failure, bool json) {
    for (const Diagnostic& diagnostic : failure.diagnostics) {
        if (diagnostic.severity == Severity::error)
            print_error(render(diagnostic, *failure.sources, errors_take_colour()));
    }
    if (json)
        fmt::print("{{\"ok\":false,\"diagnostics\":{}}}\n", verify::render_json(failure.diagnostics, *failure.sources));
    return Status::bad_input;
}

Status refuse(const std::string& message, bool json, Status status = Status::bad_input) {
    return refuse({{{Severity::error, {}, message}}, std::make_shared<Sources>()}, json), status;
}

Status run_and_report(int argc, char** argv) {
    const bool json = std::any_of(argv, argv + argc, [](std::string_view argument) { return argument == "--json"; });
    try {
        return run_command(argc, argv);
    } catch (const LoadFailure& failure) {
        return refuse(failure, json);
    } catch (const UsageError& error) {
        return refuse(error.what(), json);
    } catch (const FileError& error) {
        return refuse(error.what(), json);
    } catch (const std::bad_alloc&) {
        return refuse("out of memory", json, Status::stopped);
    }
}

}  // namespace
}  // namespace cbp::app

// NOLINTNEXTLINE(bugprone-exception-escape): any other exception is a bug, and should abort where it was thrown
int main(int argc, char** argv) { return static_cast<int>(cbp::app::run_and_report(argc, argv)); }
