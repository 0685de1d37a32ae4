// An input is a byte that picks a scenario, and then a snapshot of it. One that is taken must be fit to play on.
#include <array>

#include "fuzz/support/inputs.hpp"
#include "fuzz/support/play.hpp"
#include "fuzz/support/target.hpp"
#include "store/bytes.hpp"

namespace cbp::fuzz {
namespace {

constexpr std::array paths{"tests/stored/harbour.yaml",
                           "scenarios/components.yaml",
                           "scenarios/conversation.yaml",
                           "scenarios/flow.yaml",
                           "scenarios/maze.yaml",
                           "tests/acceptance/core/expectations.yaml",
                           "tests/acceptance/core/scenes.yaml",
                           "tests/acceptance/core/statechart_history.yaml",
                           "tests/acceptance/core/statechart_parallel.yaml",
                           "tests/acceptance/games/vending.yaml",
                           "tests/fuzz/expression.yaml",
                           "tests/yarn/flow.testplan"};
constexpr std::uint64_t ticks_played = 12;

const std::shared_ptr<const engine::Compiled>& program(std::size_t place) {
    static std::array<std::shared_ptr<const engine::Compiled>, paths.size()> programs;
    if (!programs[place])
        programs[place] = engine::ScenarioFile::open(in_project(paths[place])).value->compile(nullptr, {}).value;
    return programs[place];
}

}  // namespace

const bool takes_text = false;

std::vector<std::string> seeds() {
    std::vector<std::string> all{'\0' + contents_of(in_project("tests/stored/harbour.v1.snapshot"))};
    for (std::size_t place = 0; place < paths.size(); ++place) {
        engine::Run run(program(place), {});
        for (std::uint64_t tick = 1; tick < 500 && !run.is_over(); tick *= 3) {
            all.push_back(static_cast<char>(place) + run.save());
            run.advance_to(tick);
        }
    }
    return all;
}

void try_input(std::string_view input) {
    const auto& compiled = program(take_byte(input) % paths.size());
    Watcher watcher;
    std::optional<engine::Run> run;
    try {
        run.emplace(compiled, watcher.options(), resealed(input));
    } catch (const store::SnapshotError&) {
        return;
    }
    watcher.advance(*run, ticks_played);
    if (!run->outcome().fault) run->save();
    watcher.account_of(*run);
}

}  // namespace cbp::fuzz
