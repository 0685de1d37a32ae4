// A scenario, loaded and compiled.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cbp/host.hpp"
#include "cbp/testing.hpp"

namespace cbp {

class Scenario;

namespace api {
class Loaded;
struct ReadFiles;
// For the layers of cbp-sim itself.
const Loaded& loaded_of(const Scenario& scenario);
}  // namespace api

struct LoadOptions {
    static constexpr std::uint64_t most_ticks = 4'000'000'000;

    std::optional<std::string> text{};            // in place of the file's contents
    std::string test{};                           // one of its `tests`
    std::map<std::string, std::string> params{};  // as `--set` takes them
    std::optional<std::uint64_t> ticks{};         // in place of its duration
    bool events = true;                           // without them, ticks are quicker
    bool optimise = true;                         // never changes a result
    // If not empty, the path is relative to this folder, and no file outside it is read, even through a link.
    std::string root{};
    // If set, every file comes from here and none from the disk. It gives nothing if there is no such file.
    std::function<std::optional<std::string>(const std::string& path)> read_file{};
    Host host{};
    // Compiles it on the promise that nothing reaches in, so that it loads and runs quicker, to the same trace and
    // hash. It takes no host code. Input, fields, kinds, expressions, commands() and components() throw a conflict.
    bool sealed = false;
    bool coverage = false;  // for Simulation::coverage()
    bool explains = false;  // for SimulationOptions::question; it brings events with it
};

// A file and its includes, read once, to be compiled for any of its tests and params. It is shared as a Scenario is.
class CBP_PUBLIC ScenarioFile {
public:
    // Of the options it takes `text`, `root` and `read_file`. What is wrong with the files is not thrown: check() lists
    // it, and compiling throws it.
    explicit ScenarioFile(const std::string& path, const LoadOptions& options = {});

    const std::vector<TestCase>& tests() const;
    std::vector<std::string> included() const;  // the paths of its other files
    // Whether it says `replay: true`, and so does not test what it includes.
    bool is_replay() const;
    // Whether it is YAML for some other tool, rather than a scenario, however broken.
    bool is_foreign() const;
    // Every error and warning, of the file as written and of each test.
    std::vector<Problem> check(const std::map<std::string, std::string>& params = {}) const;

private:
    friend class Scenario;
    std::shared_ptr<const api::ReadFiles> read_;
};

// The views in these two last as long as the Scenario.
struct SourceFile {
    std::string_view path, text;
};
struct Excerpt {
    std::string_view file;
    std::uint32_t line = 0;    // from 1; 0 if it is nowhere
    std::uint32_t column = 0;  // from 1, in characters
    std::string_view line_text, text;
};

struct Machine {
    struct Transition {
        std::vector<int> to;  // none if it only runs its `do`, or goes to `previous`
        std::string label;
        std::uint32_t line = 0;
    };
    struct State {
        std::string name;
        std::string kind;  // leaf, compound, parallel, shallow_history or deep_history
        int parent = -1;
        std::vector<int> initial;
        std::vector<Transition> transitions;
    };

    std::string name;
    std::vector<State> states;  // parents first; the first is the machine itself
};

struct Grid {
    std::string name;
    std::vector<std::string> rows;
    std::string solid;
};

// It never changes. Copies are cheap, and any number of threads and simulations may share one.
class CBP_PUBLIC Scenario {
public:
    // Throws an Error with every problem in the files.
    explicit Scenario(const std::string& path, const LoadOptions& options = {});
    // The file has been read, so `text`, `root` and `read_file` do not count.
    explicit Scenario(const ScenarioFile& file, const LoadOptions& options = {});

    // Reads its files again, and says whether any has changed.
    bool is_stale() const;

    const std::string& name() const;
    double rate() const;             // ticks a second
    std::uint64_t duration() const;  // in ticks
    std::vector<std::string> keys() const;
    std::vector<std::string> commands() const;  // those that something handles
    std::vector<std::string> components() const;
    std::vector<Machine> machines() const;
    std::vector<Grid> grids() const;
    // Of a time as the language writes it: `2s`, `500ms`, `90 ticks`, or a number of seconds.
    std::uint64_t ticks_in(std::string_view time) const;

    const std::vector<Golden>& goldens() const;
    const std::vector<CoveragePoint>& coverage_points() const;  // none without LoadOptions::coverage

    std::vector<SourceFile> files() const;  // the built-in components and each param that was given count as files
    // These two throw if the place is not one of this scenario's.
    Excerpt locate(Place place) const;
    // For a finding of your own, written as the library's are.
    Problem problem_at(Place place, const std::string& message, const std::string& hint = {}) const;

private:
    friend class Simulation;
    friend const api::Loaded& api::loaded_of(const Scenario& scenario);
    explicit Scenario(std::shared_ptr<const api::Loaded> loaded) : loaded_(std::move(loaded)) {}

    std::shared_ptr<const api::Loaded> loaded_;
};

}  // namespace cbp
