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

// The inputs so far are counted before another is added.
TEST(Limit, recording_bytes) {
    constexpr std::size_t input_bytes = 32 << 10;
    constexpr std::size_t bytes_besides_text = 24 + std::string_view("do: \"log ''\"").size();
    const auto replay = [&](std::size_t beyond) {
        Simulation simulation(scenario_of(keypad), {.record = true});
        for (std::size_t bytes = 0; bytes < limits::recording_bytes; bytes += input_bytes) {
            const std::size_t letters = input_bytes - bytes_besides_text + (bytes == 0 ? beyond : 0);
            simulation.perform("log '" + std::string(letters, 'x') + "'");
        }
        simulation.perform("log 1");
        simulation.step();
        return simulation.replay_scenario();
    };
    EXPECT_THAT(replay(0), ::testing::HasSubstr("log 1"));
    EXPECT_ERROR(replay(1), "1 MiB");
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
