#include "scenario_options.hpp"

#include <fmt/format.h>

#include "base/file_key.hpp"

namespace cbp::app {

void ScenarioOptions::declare(Command& command) {
    constexpr std::uint64_t most_threads = 1024;
    const std::string engine = "Engine options, which never change a result";
    command.texts("--set", "NAME=VALUE", settings, "Override a param, or a cell of a table (repeatable)");
    command.count("--threads", threads, 1, most_threads, "Threads to use (default: all cores, where that helps)")
        .group(engine);
    command.count("--batch", batch, 1, vm::largest_batch, "Entities that run together").group(engine);
    command.text("--simd", "TARGET", simd, "Instruction set (default: the fastest)")
        .one_of(engine::simd_targets())
        .group(engine);
    command.flag("--no-optimise", no_optimise, "Switch the compiler's passes off").group(engine);
}

std::vector<model::Override> ScenarioOptions::overrides() const {
    std::vector<model::Override> list;
    for (const std::string& setting : settings) {
        const std::size_t equals = setting.find('=');
        if (equals == std::string::npos || equals == 0)
            throw UsageError(fmt::format("--set takes NAME=VALUE, not '{}'", setting));
        list.push_back({setting.substr(0, equals), setting.substr(equals + 1)});
    }
    return list;
}

sim::Tuning ScenarioOptions::tuning() const {
    sim::Tuning tuning{static_cast<unsigned>(threads ? *threads : sim::available_threads())};
    if (batch) tuning.batch_size = static_cast<program::Id>(*batch);
    tuning.kernels = engine::simd_target(simd);
    return tuning;
}

void refuse_to_overwrite(std::string_view option, const std::string& path, const Sources& sources) {
    for (std::uint32_t file = 1; file <= sources.size() && !path.empty(); ++file) {
        if (file_key(path) != file_key(sources.path(file))) continue;
        throw UsageError(fmt::format("{} would replace {}, which this command reads", option, sources.path(file)));
    }
}

const model::Test* test_named(const engine::ScenarioFile& file, const std::string& name) {
    const model::Test* test = file.find_test(name);
    if (test != nullptr || name.empty()) return test;
    std::vector<std::string> names;
    for (const model::Test& known : file.tests()) names.push_back(known.name.text);
    throw UsageError(
        fmt::format("{} has no test '{}'\n{}", file.path(), name,
                    names.empty() ? "it has no `tests`" : fmt::format("it has {}", fmt::join(names, ", "))));
}

}  // namespace cbp::app
