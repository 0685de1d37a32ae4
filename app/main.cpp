#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "base/diagnostics.hpp"
#include "base/whole_file.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "verify/quoting.hpp"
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

void print_refusal_json(const std::vector<Problem>& diagnostics) try {
    print(
        fmt::format("{{\"ok\":false,\"diagnostics\":{}}}\n", verify::json_list(diagnostics, verify::diagnostic_json)));
} catch (const FileError& error) {
    print_error(fmt::format("error: {}\n", error.what()));
}

Status refuse(const std::string& message, bool json, Status status = Status::bad_input) {
    print_error(render({Severity::error, {}, message}, Sources(), errors_take_colour()));
    if (json) print_refusal_json({{message}});
    return status;
}

Status refuse(const Error& error, bool json) {
    if (error.problems().empty()) return refuse(error.what(), json);
    for (const Problem& problem : error.problems()) print_error(verify::render(problem, errors_take_colour()));
    if (json) print_refusal_json(error.diagnostics());
    return Status::bad_input;
}

Status run_and_report(int argc, char** argv) {
    const bool json = std::any_of(argv, argv + argc, [](std::string_view argument) { return argument == "--json"; });
    try {
        return run_command(argc, argv);
    } catch (const Error& error) {
        return refuse(error, json);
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
int main(int argc, char** argv) {
    std::signal(SIGXFSZ, SIG_IGN);  // a write past `ulimit -f` then fails as on a full disk
    return static_cast<int>(cbp::app::run_and_report(argc, argv));
}
