// The options of every command that runs a scenario.
#pragma once

#include "command_line.hpp"
#include "engine/run.hpp"

namespace cbp::app {

struct ScenarioOptions {
    std::vector<std::string> settings;
    std::optional<std::uint64_t> threads;
    std::optional<std::uint64_t> batch;
    std::string simd;
    bool no_optimise = false;

    void declare(Command& command);

    std::vector<model::Override> overrides() const;
    sim::Tuning tuning() const;
    compile::Passes passes() const { return no_optimise ? compile::Passes::none() : compile::Passes{}; }
};

// A scenario has errors. It ends the program with Status::bad_input.
struct LoadFailure {
    std::vector<Diagnostic> diagnostics;
    std::shared_ptr<const Sources> sources;
};

template <class Thing>
std::shared_ptr<const Thing> or_fail(engine::Loaded<Thing> loaded) {
    if (!loaded.value) throw LoadFailure{std::move(loaded.diagnostics), std::move(loaded.sources)};
    return std::move(loaded.value);
}

// How the loader is told to start a Yarn file at a node. The node may be empty.
inline std::string starting_at(const std::string& path, const std::string& node) {
    return node.empty() ? path : path + "#" + node;
}

// For an option that writes a scenario. Throws UsageError if `path` is one of those that were read.
void refuse_to_overwrite(std::string_view option, const std::string& path, const Sources& sources);

// Null for an empty name. Throws UsageError if the file has no such test.
const model::Test* test_named(const engine::ScenarioFile& file, const std::string& name);

}  // namespace cbp::app
