// What is behind a ScenarioFile, and the steps of loading that the commands share with the library.
#pragma once

#include <mutex>

#include "api/problems.hpp"
#include "cbp/scenario.hpp"
#include "engine/scenario.hpp"

namespace cbp::api {

// Reads files, and remembers them, to tell later whether any has changed. Threads may share it.
class FileLog {
public:
    using Hashes = std::map<std::string, std::size_t>;

    explicit FileLog(const LoadOptions& options);

    std::variant<std::string, LoadError> read(const std::string& path);
    Hashes hashes() const;
    bool has_changed(const Hashes& since) const;

private:
    ReadFile read_file_;
    mutable std::mutex mutex_;
    Hashes hashes_;
};

struct ReadFiles {
    std::string path;
    std::optional<std::string> text;
    std::shared_ptr<FileLog> log;
    engine::Loaded<engine::ScenarioFile> file;
    std::vector<TestCase> tests;
};

template <class Thing>
std::shared_ptr<const Thing> or_throw(engine::Loaded<Thing> loaded) {
    if (!loaded.value) throw error_of(loaded.diagnostics, *loaded.sources);
    return std::move(loaded.value);
}

// Null for an empty name. Throws if the file has no such test.
const model::Test* test_named(const engine::ScenarioFile& file, const std::string& name);
std::vector<model::Override> overrides_of(const std::map<std::string, std::string>& params);

}  // namespace cbp::api
