// A scenario file with its includes, read once, from which the model of each of its tests is built.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/read_file.hpp"
#include "model/scenario.hpp"

namespace cbp::model {

// The source of the built-in components has this path, so that the compiler can tell their code from a user's.
inline constexpr std::string_view builtin_path = "<built-in>";

// `--set NAME=VALUE`, of a param or of a table's cell.
struct Override {
    std::string name;
    std::string value;
};

struct Test {
    Name name;
    std::vector<std::uint64_t> seeds;  // empty: the scenario's own
};

class Importer;

class Document {
public:
    // Reads `path`, or takes `text` in place of its contents, and then the includes. Whatever is wrong is reported;
    // the result is empty only if there is nothing to go on with.
    static std::optional<Document> read(const std::string& path, const std::optional<std::string>& text,
                                        Sources& sources, Diagnostics& diagnostics,
                                        const ReadFile& read_file = read_from_disk,
                                        std::shared_ptr<Importer> importer = nullptr);

    const std::vector<Test>& tests() const;

    // The scenario as written, or as one of `tests()` changes it. After errors it is still fit for the compiler to
    // look for more: every index is valid, and code that did not parse is `invalid` or left out.
    Scenario build(const Test* test, const std::vector<Override>& overrides, Sources& sources,
                   Diagnostics& diagnostics) const;

private:
    struct Files;
    std::shared_ptr<const Files> files_;
};

// Warns of what can never happen: unreachable states and nodes, shadowed transitions, timers and edges, commands that
// nobody sends, and patterns and choices that match nothing.
void lint(const Scenario& scenario, Diagnostics& diagnostics);

// A hash of what the scenario does: not of its layout, comments, file names, name, description, seed, duration,
// goals or explore.
std::uint64_t identity(const Scenario& scenario);

// The JSON Schema of scenario files, made from the keys that the loader declares.
std::string json_schema();

}  // namespace cbp::model
