#include <fmt/format.h>

#include <filesystem>

#include "base/whole_file.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "trace/writer.hpp"
#include "verify/case.hpp"
#include "verify/tracing.hpp"

namespace cbp::app {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view starter = R"yaml(# A guard dozes, hears a noise, searches for a while, and gives up.
# Change `patience`, and `cbp-sim test` shows what that changes. `--update` accepts it.
name: guard
duration: 10s

params:
  patience: 3s

machines:
  watch:
    states:
      doze:
        transitions:
          - {on: Noise, to: search}
      search:
        enter: searches += 1
        transitions:
          - {after: patience, to: doze}

entities:
  guard:
    vars: {searches: 0}
    machines: [watch]

input:
  - {at: 1s, do: send Noise to guard}

expect:
  - trace: guard.trace
  - {eventually: "in_state(guard, search)", by: 2s}
  - finally: guard.searches == 1
)yaml";

Status init(const fs::path& folder) {
    const std::string scenario = folder / "guard.yaml";
    const std::string golden = folder / "guard.trace";
    std::error_code error;
    for (const std::string& path : {scenario, golden}) {
        if (fs::exists(fs::symlink_status(path, error)))
            throw UsageError(fmt::format("{} already exists\nname another folder, or move it away", path));
    }
    error.clear();
    if (!folder.empty()) fs::create_directories(folder, error);
    if (error) throw FileError("create", folder.string(), error.value());

    trace::Writer writer(golden);
    Simulation(Scenario(scenario, {.text = std::string(starter), .sealed = true}), verify::tracing_to(writer)).finish();
    write_whole_file(scenario, starter);
    writer.finish();
    print(fmt::format("wrote {} and {}\nnext: {}\n", scenario, golden, verify::run_command(scenario, "", {}, {})));
    return Status::passed;
}

}  // namespace

void add_init(CommandLine& line) {
    const auto folder = std::make_shared<std::string>();
    Command command = line.add("init", "Write a starter scenario and its golden", [folder] { return init(*folder); });
    command.text("folder", "DIR", *folder, "Where to put them (default: here)");
}

}  // namespace cbp::app
