// What a test runner uses.
#include "api/support.hpp"

namespace cbp::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const std::string lamp = R"yaml(
duration: 5 ticks
params: {limit: 2}
machines:
  lamp:
    states:
      dark:
        transitions: [{on: Switch, to: lit}]
      lit:
        update: heat += 1
        transitions: [{when: heat > limit + 100, to: broken}]
      broken: {}
entities:
  lamp: {vars: {heat: 0}, machines: [lamp]}
input: [{at: 1 tick, do: send Switch to lamp after 2 ticks}]
metrics: {heat: lamp.heat}
tests:
  hot: {params: {limit: -100}, seeds: [3, 4], expect: [{trace: hot.trace, only: lamp state *}]}
)yaml";

TEST(ScenarioFile, IsReadOnceForAllItsTests) {
    int reads = 0;
    const ScenarioFile file("lamp.yaml", {.read_file = [&](const std::string&) { return ++reads, lamp; }});
    ASSERT_EQ(file.tests().size(), 1U);
    EXPECT_THAT(file.tests()[0].seeds, ElementsAre(3, 4));
    EXPECT_TRUE(Scenario(file).goldens().empty());
    const Scenario hot(file, {.test = "hot"});
    ASSERT_EQ(hot.goldens().size(), 1U);
    EXPECT_EQ(hot.goldens()[0].path, "hot.trace");
    EXPECT_THAT(hot.goldens()[0].only, ElementsAre("lamp state *"));
    EXPECT_THAT(hot.problem_at(hot.goldens()[0].place, "it differs").text, HasSubstr("lamp.yaml:18:"));
    EXPECT_EQ(reads, 1);
    EXPECT_ERROR(Scenario(file, {.test = "cold"}), "it has hot");
    EXPECT_ERROR(hot.locate({1, 0, 100'000}), "not in this scenario's files");
}

TEST(ScenarioFile, ListsWhatIsWrongAndThrowsItOnlyOnCompiling) {
    const ScenarioFile broken("broken.yaml", {.text = "entities: [\n"});
    EXPECT_FALSE(broken.is_foreign());
    ASSERT_FALSE(broken.check().empty());
    EXPECT_FALSE(broken.check()[0].warning);
    EXPECT_ERROR(Scenario{broken}, "broken.yaml:");

    const ScenarioFile idle("idle.yaml",
                            {.text = "machines: {m: {states: {a: {}, b: {}}}}\nentities: {e: {machines: [m]}}"});
    ASSERT_EQ(idle.check().size(), 1U);
    EXPECT_TRUE(idle.check()[0].warning);
    EXPECT_TRUE(ScenarioFile("ci.yaml", {.text = "jobs: {}\nstages: []"}).is_foreign());
}

TEST(Sealed, GivesTheSameRunAndRefusesWhatReachesIn) {
    Simulation open(scenario_of(arena, {.ticks = 20}));
    Simulation sealed(scenario_of(arena, {.ticks = 20, .sealed = true}));
    const Entity hero = sealed.entity("hero");
    const std::vector<std::function<void()>> reaching_in{[&] { sealed.press("x"); },
                                                         [&] { sealed.send(hero, "Hit", {1}); },
                                                         [&] { sealed.perform("world.score = 1"); },
                                                         [&] { sealed.add(hero, "Shield"); },
                                                         [&] { sealed.set(hero, "hp", 1); },
                                                         [&] { sealed.get(hero, "hp"); },
                                                         [&] { sealed.world(); },
                                                         [&] { sealed.columns("", "hp"); },
                                                         [&] { sealed.entities("guard"); },
                                                         [&] { sealed.step({.condition = "true"}); },
                                                         [&] { sealed.scenario().commands(); }};
    for (const auto& attempt : reaching_in) EXPECT_ERROR(attempt(), "sealed");
    EXPECT_ERROR(sealed.entity("nobody"), "there is no entity");
    EXPECT_ERROR(scenario_of(arena, {.host = {.components = {{"Fuel"}}}, .sealed = true}), "takes no host code");

    EXPECT_EQ(sealed.entities().size(), open.entities().size());
    EXPECT_FALSE(sealed.paused() || sealed.dialogue() || !sealed.draw_list().empty());
    open.finish();
    sealed.finish();
    EXPECT_EQ(trace_of(sealed), trace_of(open));
    EXPECT_EQ(sealed.hash(), open.hash());
}

TEST(Listener, HearsWhatIsRetainedAndMayEndTheRun) {
    Lines heard;
    const auto hear = [&](const EventView& event) {
        heard.push_back(std::to_string(event.tick) + " " + std::string(event.text));
        if (event.tick >= 2) throw std::runtime_error("the disk is full");
    };
    Simulation game(scenario_of(lamp), {.listener = hear});
    game.fork().finish();
    EXPECT_THROW(game.finish(), std::runtime_error);
    EXPECT_EQ(heard, trace_of(game));
    EXPECT_THAT(game.fault()->message, HasSubstr("the disk is full"));
}

TEST(Events, KeepTheirRulesAndCausesInAFork) {
    const std::string echo = R"yaml(
entities:
  cave:
    reactions:
      - {on: Shout, do: send Echo to self after 3 ticks}
      - {on: Echo, do: log 'hello'}
input: [{at: 1 tick, do: send Shout to cave}]
)yaml";
    Simulation game(scenario_of(echo));
    game.step(2);
    Simulation fork = game.fork();
    game.step(5);
    fork.step(5);
    const Event last = fork.events().back();
    EXPECT_EQ(fork.scenario().locate(last.rule).line, 6U);
    ASSERT_NE(last.cause, 0U);
    for (const Event& event : fork.events()) EXPECT_EQ(event.cause, game.events(event.id - 1, 1)[0].cause);
}

TEST(Coverage, CountsWhatWasReached) {
    const Scenario scenario = scenario_of(lamp, {.sealed = true, .coverage = true});
    Simulation game(scenario);
    game.finish();
    std::map<std::string, std::uint64_t> states;
    for (std::size_t at = 0; at < scenario.coverage_points().size(); ++at) {
        const CoveragePoint& point = scenario.coverage_points()[at];
        if (point.kind == CoveragePoint::Kind::state) states[point.name] += game.coverage()[at];
    }
    EXPECT_EQ(states, (decltype(states){{"lamp.broken", 0}, {"lamp.dark", 1}, {"lamp.lit", 1}}));
    EXPECT_TRUE(Simulation(scenario_of(lamp)).coverage().empty());
}

TEST(Explanation, IsTheSameHoweverTheRunIsStepped) {
    for (const bool sealed : {false, true}) {
        const Scenario scenario = scenario_of(lamp, {.sealed = sealed, .explains = true});
        for (const std::uint64_t stride : {1, 3, 100}) {
            Simulation game(scenario, {.question = Question{"lamp", 5}});
            EXPECT_ERROR(game.explanation(), "has not played tick 5");
            while (game.step(stride) != Stop::over) continue;
            const Explanation& why = game.explanation();
            ASSERT_EQ(why.variables.size(), 1U);
            EXPECT_EQ(std::stod(*why.variables[0].after) - std::stod(*why.variables[0].before), 1);
            ASSERT_EQ(why.verdicts.size(), 1U);
            EXPECT_FALSE(why.verdicts[0].held);
            EXPECT_EQ(scenario.locate(why.verdicts[0].place).line, 11U);
        }
    }
    EXPECT_ERROR(Simulation(scenario_of(lamp), {.question = Question{"lamp", 1}}), "loaded to explain");
}

TEST(Finishing, CanWaitSoThatTheLastTickIsSaved) {
    Simulation game(scenario_of(lamp), {.finishes = false});
    EXPECT_EQ(game.step(100), Stop::over);
    EXPECT_TRUE(game.metrics().empty());
    Simulation longer = Simulation::resume(scenario_of(lamp, {.ticks = 8}), game.save());
    EXPECT_EQ(longer.last_event(), 0U);
    game.finish();
    longer.finish();
    EXPECT_EQ(longer.metrics()[0].value->as<double>(), game.metrics()[0].value->as<double>() + 3);
    EXPECT_ERROR(game.save(), "the run is over");
}

TEST(Tuning, IsChecked) {
    const Scenario scenario = scenario_of(lamp);
    EXPECT_EQ(Simulation(scenario, {.batch = 1, .simd = simd_targets().back()}).hash(), Simulation(scenario).hash());
    EXPECT_ERROR(Simulation(scenario, {.batch = SimulationOptions::largest_batch + 1}), "at most");
    EXPECT_ERROR(Simulation(scenario, {.simd = "MMX"}), "no SIMD target");
    EXPECT_EQ(scenario.ticks_in("500ms"), 30U);
    EXPECT_ERROR(scenario.ticks_in("soon"), "is not a time");
}

}  // namespace
}  // namespace cbp::testing
