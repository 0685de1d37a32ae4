// A scenario, loaded and compiled.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cbp/host.hpp"

namespace cbp {

namespace api {
struct Loaded;
}

struct LoadOptions {
    static constexpr std::uint64_t most_ticks = 4'000'000'000;

    std::optional<std::string> text;            // in place of the file's contents
    std::string test;                           // one of its `tests`
    std::map<std::string, std::string> params;  // as `--set` takes them
    std::optional<std::uint64_t> ticks;         // in place of its duration
    bool events = true;                         // without them, ticks are quicker
    bool optimise = true;                       // never changes a result
    // If not empty, the path is relative to this folder, and no file outside it is read, even through a link.
    std::string root;
    // If set, every file comes from here and none from the disk. It gives nothing if there is no such file.
    std::function<std::optional<std::string>(const std::string& path)> read_file;
    Host host;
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

private:
    friend class Simulation;
    explicit Scenario(std::shared_ptr<const api::Loaded> loaded) : loaded_(std::move(loaded)) {}

    std::shared_ptr<const api::Loaded> loaded_;
};

}  // namespace cbp
