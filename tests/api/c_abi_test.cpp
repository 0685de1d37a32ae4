#include <cbp/cbp.h>

#include "api/support.hpp"

namespace cbp::testing {
namespace {

using ::testing::HasSubstr;

#define OK(call) ASSERT_EQ(call, CBP_OK) << cbp_error()

class CAbi : public ::testing::Test {
protected:
    void SetUp() override { OK(cbp_options_new(&options)); }
    void TearDown() override {
        cbp_simulation_free(simulation);
        cbp_options_free(options);
    }

    void start(const std::string& text) {
        cbp_scenario* scenario = nullptr;
        const cbp_start recorded{.record = 1};
        OK(cbp_options_text(options, text.c_str()));
        OK(cbp_scenario_load("test.yaml", options, &scenario));
        OK(cbp_simulation_new(scenario, &recorded, &simulation));
        cbp_scenario_free(scenario);
    }

    cbp_options* options = nullptr;
    cbp_simulation* simulation = nullptr;
    cbp_entity hero = 0;
    cbp_value value{};
    std::size_t count = 0;
};

TEST_F(CAbi, DrivesARun) {
    start(arena);
    OK(cbp_find(simulation, "hero", &hero));
    const cbp_value thirty{CBP_NUMBER, 30};
    const cbp_named charge{"charge", thirty};
    OK(cbp_send(simulation, hero, "Hit", &thirty, 1));
    OK(cbp_add(simulation, hero, "Shield", &charge, 1));
    OK(cbp_hold(simulation, "x", 1));
    OK(cbp_set(simulation, 0, "score", &thirty));
    cbp_stop stop{};
    OK(cbp_step(simulation, 10, "hero.hp < 100", &stop));
    EXPECT_EQ(stop, CBP_STOP_CONDITION);
    OK(cbp_evaluate(simulation, "'{hp} {Shield.charge} {world.score}'", hero, &value));
    EXPECT_STREQ(value.text, "70 30 30");
    // What was given may be handed straight back.
    OK(cbp_set(simulation, 0, "motto", &value));
    OK(cbp_get(simulation, 0, "motto", &value));
    EXPECT_STREQ(value.text, "70 30 30");

    const cbp_event* events = nullptr;
    OK(cbp_events(simulation, 0, &events, &count));
    EXPECT_STREQ(events[count - 1].detail, "hero.hp = 70");
    const cbp_column* columns = nullptr;
    OK(cbp_columns(simulation, "guard", "position.x", &columns, &count));
    cbp_entity last = 0;
    OK(cbp_entity_at(simulation, columns, 2, &last));
    EXPECT_EQ(columns->values[2], 3);
    const char* text = nullptr;
    OK(cbp_name(simulation, last, &text));
    EXPECT_STREQ(text, "guard#3");

    OK(cbp_save(simulation, &text, &count));
    OK(cbp_step(simulation, 5, nullptr, nullptr));
    OK(cbp_restore_saved(simulation, text, count));
    std::uint64_t tick = 0;
    OK(cbp_tick(simulation, &tick));
    EXPECT_EQ(tick, 1);
}

TEST_F(CAbi, TurnsEveryErrorIntoAStatus) {
    cbp_scenario* scenario = nullptr;
    OK(cbp_options_text(options, "entites: {}"));
    EXPECT_EQ(cbp_scenario_load("test.yaml", options, &scenario), CBP_INVALID);
    EXPECT_THAT(cbp_error(), HasSubstr("test.yaml:1:1: error:"));
    EXPECT_EQ(cbp_step(nullptr, 1, nullptr, nullptr), CBP_INVALID);
    EXPECT_EQ(cbp_options_reaction(options, "ring", nullptr, nullptr), CBP_INVALID);
    start(arena);
    EXPECT_EQ(cbp_find(simulation, "heor", &hero), CBP_NOT_FOUND);
    EXPECT_EQ(cbp_find(simulation, nullptr, &hero), CBP_INVALID);
    EXPECT_EQ(cbp_get(simulation, 12345, "hp", &value), CBP_NOT_FOUND);
    EXPECT_EQ(cbp_choose(simulation, "yes"), CBP_CONFLICT);
    value.type = 99;
    EXPECT_EQ(cbp_set(simulation, 0, "score", &value), CBP_INVALID);
}

TEST_F(CAbi, CallsTheHost) {
    const std::int32_t number = CBP_NUMBER;
    const cbp_named fuel{"fuel", {CBP_NUMBER, 1}};
    const auto twice = [](void*, cbp_call* call) -> const char* {
        return call->result.number = call->arguments[0].number * 2, nullptr;
    };
    const auto fill = [](void*, cbp_call* call) -> const char* {
        return call->fields[0].number += call->arguments[0].number, nullptr;
    };
    const auto stall = [](void* message, cbp_call*) { return static_cast<const char*>(message); };
    std::string message = "out of fuel";
    OK(cbp_options_function(options, "twice", &number, 1, twice, nullptr));
    OK(cbp_options_reaction(options, "stall", stall, message.data()));
    OK(cbp_options_component(options, "Tank", &fuel, 1, nullptr, nullptr));
    OK(cbp_options_command(options, "fill", &number, 1, fill, nullptr));
    start(
        "host: {twice(n number): 0, stall: [log 'stalls']}\nentities: {car: {components: {Tank: {}}, init: push "
        "Tank.fill(twice(4))}}");
    OK(cbp_step(simulation, 1, nullptr, nullptr));
    OK(cbp_evaluate(simulation, "car.Tank.fuel", 0, &value));
    EXPECT_EQ(value.number, 9);

    OK(cbp_perform(simulation, "call stall", 0));
    OK(cbp_step(simulation, 1, nullptr, nullptr));
    const char* const* problems = nullptr;
    OK(cbp_problems(simulation, &problems, &count));
    ASSERT_EQ(count, 1);
    EXPECT_THAT(problems[0], HasSubstr("out of fuel"));
}

}  // namespace
}  // namespace cbp::testing
