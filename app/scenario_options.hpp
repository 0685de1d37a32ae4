// The options of every command that runs a scenario.
#pragma once

#include <cbp/simulation.hpp>

#include "base/source.hpp"
#include "command_line.hpp"

namespace cbp::app {

struct ScenarioOptions {
    std::vector<std::string> settings;
    std::optional<std::uint64_t> threads;
    std::optional<std::uint64_t> batch;
    std::string simd;
    bool no_optimise = false;

    void declare(Command& command);

    // The settings as names and values, in order. Throws UsageError.
    std::vector<std::pair<std::string, std::string>> params() const;
    // Sealed, and with events.
    LoadOptions load_options(const std::string& test = {}) const;
    SimulationOptions simulation_options() const;
};

// How the loader is told to start a Yarn file at a node. The node may be empty.
inline std::string starting_at(const std::string& path, const std::string& node) {
    return node.empty() ? path : path + "#" + node;
}

// None for the file as written.
std::vector<std::uint64_t> seeds_of(const ScenarioFile& file, const std::string& test);

// For an option that writes a scenario. Throws UsageError if `path` is one of those that were read.
void refuse_to_overwrite(std::string_view option, const std::string& path, const Sources& sources);

}  // namespace cbp::app
