// An open program must be the sealed one in all but what it allows.
#include "api/support.hpp"
#include "base/random.hpp"
#include "support/scenario_generator.hpp"
#include "support/small_scenarios.hpp"

namespace cbp::testing {
namespace {

const SimulationOptions keeps_all{.retained_events = 10'000'000};

void expect_same(const Sealed& sealed, const Scenario& scenario) {
    Simulation open(scenario, keeps_all);
    EXPECT_EQ(open.step(LoadOptions::most_ticks), Stop::over);
    EXPECT_EQ(trace_of(open), sealed.lines);
    EXPECT_EQ(open.failures().size(), sealed.failures);
    EXPECT_EQ(open.fault() ? std::nullopt : std::optional(open.hash()), sealed.hash);
}

std::uint64_t generated_count(std::uint64_t by_default) {
    const char* wanted = std::getenv("CBP_GENERATED");  // NOLINT(concurrency-mt-unsafe)
    return wanted != nullptr ? std::stoull(wanted) : by_default;
}

TEST(OpenMode, GivesTheSealedTraceAndHashOnGeneratedScenarios) {
    for (std::uint64_t seed = 1; seed <= generated_count(8); ++seed) {
        SCOPED_TRACE(seed);
        const std::string text = generate_scenario(seed);
        expect_same(Sealed(text), scenario_of(text));
    }
}

TEST(OpenMode, GivesTheSealedTraceAndHashOnHandWrittenScenarios) {
    for (const std::string& path : small_scenarios()) {
        SCOPED_TRACE(path);
        expect_same(Sealed({}, path), Scenario(path));
    }
    expect_same(Sealed({}, gallery("quest"), "walkthrough"), Scenario(gallery("quest"), {.test = "walkthrough"}));
}

// Something that depends only on the dice and on what the simulation shows.
void meddle(Simulation& simulation, std::uint64_t& dice) {
    const auto pick = [&](const auto& items) {
        return items[static_cast<std::size_t>(random::draw(dice) * static_cast<double>(items.size()))];
    };
    const std::vector<Entity> entities = simulation.entities();
    if (entities.empty()) return;
    const Entity entity = pick(entities);
    const std::vector<NamedValue> fields = simulation.fields(entity);
    const double roll = random::draw(dice);
    const double number = std::floor(random::draw(dice) * 10);
    try {
        if (roll < 0.1) return simulation.add(entity, pick(simulation.scenario().components()));
        if (roll < 0.15) return simulation.remove(entity, pick(simulation.scenario().components()));
        if (roll < 0.17) return simulation.perform("destroy", entity);
        if (roll < 0.2) return simulation.perform("spawn " + simulation.prefab(entity));
        if (fields.empty()) return;
        const NamedValue field = pick(fields);
        if (field.value.type() == Type::number) simulation.set(entity, field.name, number);
        if (field.value.type() == Type::vec) simulation.set(entity, field.name, Vec{number, 0, 1});
        if (field.value.type() == Type::boolean) simulation.set(entity, field.name, number < 5);
    } catch (const Error& error) {
        EXPECT_EQ(error.kind(), Error::Kind::invalid) << error.what();
    }
}

Simulation meddled_with(const std::string& text, bool optimise, std::uint64_t dice) {
    SimulationOptions options = keeps_all;
    options.record = true;
    options.script = dice % 2 == 0;
    Simulation simulation(scenario_of(text, {.ticks = 40, .optimise = optimise}), options);
    while (simulation.status() == Status::running) {
        for (int turn = 0; turn < 2; ++turn) meddle(simulation, dice);
        simulation.step();
    }
    return simulation;
}

TEST(OpenMode, WritesFromOutsideGiveTheSameWithPassesOnAndOffAndInReplay) {
    std::size_t replayed = 0;
    for (std::uint64_t seed = 1; seed <= generated_count(6); ++seed) {
        SCOPED_TRACE(seed);
        const std::string text = generate_scenario(seed);
        const Simulation optimised = meddled_with(text, true, seed);
        const Simulation plain = meddled_with(text, false, seed);
        EXPECT_EQ(trace_of(optimised), trace_of(plain));
        EXPECT_EQ(optimised.status(), plain.status());
        if (optimised.status() != Status::faulted) {
            EXPECT_EQ(optimised.hash(), plain.hash());
        }
        try {
            EXPECT_EQ(Sealed(optimised.replay_scenario()).lines, trace_of(optimised));
            ++replayed;
        } catch (const Error& error) {
            EXPECT_THAT(error.what(), ::testing::HasSubstr("just before the scene changed"));
        }
    }
    EXPECT_GE(replayed, generated_count(6) / 2);
}

TEST(OpenMode, ASkippedSearchNoticesAFieldThatOnlyTheOutsideWrites) {
    Simulation simulation(scenario_of(R"(
machines:
  watch: {states: {calm: {transitions: {when: any(guard within 3 where it.team == 1), to: alert}}, alert: {}}}
prefabs: {guard: {at: [index * 2, 0, 0], vars: {team: 0}, machines: watch}}
entities: {guard: {prefab: guard, count: 200}}
)"));
    simulation.step(5);
    const std::uint64_t before = simulation.last_event();
    simulation.set(simulation.entity("guard#200"), "team", 1);
    simulation.step();
    EXPECT_EQ(trace_of(simulation, before), Lines{"6 guard#199 state watch calm -> alert"});
}

TEST(OpenMode, AnInputStepCanBeRunByAnEntity) {
    const Sealed run(
        arena + "input: [{as: hero, do: add Shield(charge = 1)}, {wait: 1 tick, as: hero, do: push Shield.drain(1)}]");
    EXPECT_THAT(run.lines,
                ::testing::IsSupersetOf({"1 hero add Shield", "2 hero push Shield.drain(1)", "2 hero remove Shield"}));
    EXPECT_EQ(Sealed(arena + "input: {as: hero, do: add Shield}\nexpect: {finally: hero.Shield.charge == 3}").failures,
              0);
    EXPECT_ERROR(scenario_of(arena + "input: {as: hero, do: add Shield}\nuntil: hero.hpp > 0"), "has no 'hpp'");
    EXPECT_ERROR(scenario_of(arena + "input: {as: heor, do: add Shield}"), "did you mean 'hero'?");
    EXPECT_EQ(Sealed(arena + "input: {as: 'arrow#1', do: speed = 1}").failures, 1);
}

}  // namespace
}  // namespace cbp::testing
