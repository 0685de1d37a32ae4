#include "scenario_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/file_key.hpp"

namespace cbp::app {

void ScenarioOptions::declare(Command& command) {
    constexpr std::uint64_t most_threads = 1024;
    const std::string engine = "Engine options, which never change a result";
    command.texts("--set", "NAME=VALUE", settings, "Override a param, or a cell of a table (repeatable)");
    command.count("--threads", threads, 1, most_threads, "Threads to use (default: all cores, where that helps)")
        .group(engine);
    command.count("--batch", batch, 1, SimulationOptions::largest_batch, "Entities that run together").group(engine);
    command.text("--simd", "TARGET", simd, "Instruction set (default: the fastest)")
        .one_of(simd_targets())
        .group(engine);
    command.flag("--no-optimise", no_optimise, "Switch the compiler's passes off").group(engine);
}

std::vector<std::pair<std::string, std::string>> ScenarioOptions::params() const {
    std::vector<std::pair<std::string, std::string>> list;
    for (const std::string& setting : settings) {
        const std::size_t equals = setting.find('=');
        if (equals == std::string::npos || equals == 0)
            throw UsageError(fmt::format("--set takes NAME=VALUE, not '{}'", setting));
        list.emplace_back(setting.substr(0, equals), setting.substr(equals + 1));
    }
    return list;
}

LoadOptions ScenarioOptions::load_options(const std::string& test) const {
    LoadOptions options{.test = test, .optimise = !no_optimise, .sealed = true};
    for (const auto& [name, value] : params()) options.params[name] = value;
    return options;
}

SimulationOptions ScenarioOptions::simulation_options() const {
    return {.threads = static_cast<unsigned>(threads ? *threads : available_threads()),
            .batch = static_cast<unsigned>(batch.value_or(0)),
            .simd = simd};
}

std::vector<std::uint64_t> seeds_of(const ScenarioFile& file, const std::string& test) {
    const auto found = std::ranges::find(file.tests(), test, &TestCase::name);
    return found != file.tests().end() ? found->seeds : std::vector<std::uint64_t>();
}

void refuse_to_overwrite(std::string_view option, const std::string& path, const Sources& sources) {
    for (std::uint32_t file = 1; file <= sources.size() && !path.empty(); ++file) {
        if (file_key(path) != file_key(sources.path(file))) continue;
        throw UsageError(fmt::format("{} would replace {}, which this command reads", option, sources.path(file)));
    }
}

}  // namespace cbp::app
