#include "api/limits.hpp"

#include "api/support.hpp"

namespace cbp::testing {
namespace {

const std::string keypad = "{world: {note: {text: ''}}, scenes: {only: {keys: {k: log world.note}}}}";

TEST(Limit, fragment_bytes) {
    const Simulation simulation(scenario_of(keypad));
    const std::string longest = std::string(limits::fragment_bytes - 1, ' ') + "7";
    EXPECT_EQ(simulation.evaluate(longest), Value(7));
    EXPECT_ERROR(simulation.evaluate(" " + longest), "64 KiB");
}

TEST(Limit, waiting_inputs) {
    Simulation simulation(scenario_of(keypad));
    for (std::size_t count = 0; count < limits::waiting_inputs; ++count) simulation.press("k");
    EXPECT_ERROR(simulation.press("k"), "limit of 100000");
    EXPECT_EQ(simulation.waiting_inputs(), limits::waiting_inputs);
}

// The size of a recording is an estimate, so this is true only to within an input.
TEST(Limit, recording_bytes) {
    constexpr std::size_t input_bytes = 32 << 10;
    const auto replay = [&](std::size_t inputs) {
        Simulation simulation(scenario_of(keypad), {.record = true});
        for (; inputs > 0; --inputs) simulation.perform("log '" + std::string(input_bytes - 6, 'x') + "'");
        simulation.step();
        return simulation.replay_scenario();
    };
    EXPECT_GT(replay(limits::recording_bytes / input_bytes).size(), limits::recording_bytes);
    EXPECT_ERROR(replay(limits::recording_bytes / input_bytes + 1), "1 MiB");
}

TEST(Limit, spare_dialogue_nodes) {
    const auto give_voice = [](int nodes) {
        std::string text = "entities: {rock: {at: [0, 0, 0]}}\ndefine: {name: Speaker.name}\ndialogues: {d: {nodes: {";
        for (int node = 0; node < nodes; ++node) text += "n" + std::to_string(node) + ": {}, ";
        Simulation simulation(scenario_of(text + "}}}"));
        simulation.add(simulation.entity("rock"), "Speaker", {{"dialogue", "d"}});
    };
    EXPECT_NO_THROW(give_voice(2'000));
    EXPECT_ERROR(give_voice(2'001), "dialogue");
}

TEST(Limit, bytes_per_retained_event) {
    for (const std::size_t beyond : {0, 1}) {
        Simulation simulation(scenario_of(keypad), {.retained_events = 1});
        const std::size_t words = limits::bytes_per_retained_event - std::string_view("world log \"\"").size();
        simulation.perform("log '" + std::string(words + beyond, 'x') + "'");
        simulation.step();
        EXPECT_EQ(simulation.events().size(), 1 - beyond);
    }
}

}  // namespace
}  // namespace cbp::testing
