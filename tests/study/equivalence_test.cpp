// A run among many worlds gives exactly what it gives alone.
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "engine/run.hpp"
#include "study/grid.hpp"
#include "study/runner.hpp"
#include "support/bout_generator.hpp"
#include "support/scenario_generator.hpp"
#include "support/small_scenarios.hpp"

namespace cbp::study {
namespace {

std::vector<std::string> words_of(const Subject& subject, const Record& record) {
    if (record.stopped()) return {"stopped"};
    std::vector<std::string> words;
    for (std::size_t column = 0; column < record.values.size(); ++column) {
        const bool is_text = subject.columns()[column].kind == Column::Kind::text;
        words.push_back(is_text ? record.text(column) : number_text(record.values[column]));
    }
    return words;
}

std::vector<std::string> words_of(const sim::Outcome& outcome) {
    if (outcome.fault) return {"stopped"};
    std::vector<std::string> words;
    for (const sim::MetricValue& value : outcome.metrics) {
        if (const auto* number = std::get_if<double>(&value)) words.push_back(number_text(*number));
        if (const auto* boolean = std::get_if<bool>(&value)) words.emplace_back(*boolean ? "1" : "0");
        if (const auto* text = std::get_if<std::string>(&value)) words.push_back(*text);
        if (const auto* vec = std::get_if<Vec3>(&value))
            words.insert(words.end(), {number_text(vec->x), number_text(vec->y), number_text(vec->z)});
        if (std::holds_alternative<std::monostate>(value))
            words.push_back(number_text(std::numeric_limits<double>::quiet_NaN()));
    }
    return words;
}

struct Comparison {
    std::vector<std::string> axes;
    std::uint64_t seeds = 6;
    std::size_t worlds = 4;  // so that each is used again while the others play on
    compile::Passes passes_alone;
};

void expect_same_as_alone(const engine::Loaded<engine::ScenarioFile>& file, const std::string& test,
                          const Comparison& how) {
    ASSERT_TRUE(file.value) << file.render();
    const model::Test* variant = file.value->find_test(test);
    const auto checked = file.value->compile(variant, {});
    ASSERT_TRUE(checked.value) << checked.render();
    const Subject subject(file.value, variant, {});
    Job job;
    for (const Settings& point : parse_grid(subject, how.axes)) job.push_back({point, {1, how.seeds}});

    Resources resources;
    resources.most_worlds = how.worlds;
    std::uint64_t visited = 0;
    std::map<std::string, std::shared_ptr<const engine::Compiled>> programs;
    Runner(subject, resources, {""}).play(job, {}, [&](const Record& record) {
        const Settings settings = subject.with_population(job[record.series].settings, record.seed);
        auto& compiled = programs[subject.replay_command(settings, 0)];
        if (!compiled)
            compiled =
                file.value->compile(variant, subject.overrides_with(settings), {.passes = how.passes_alone}).value;
        engine::Run alone(compiled, {.seed = record.seed});
        EXPECT_EQ(words_of(subject, record), words_of(alone.finish())) << subject.replay_command(settings, record.seed);
        ++visited;
    });
    EXPECT_EQ(visited, run_count(job));
}

// The scenario gains a metric that counts its events, which few slips would leave as it was.
void expect_same_as_alone(const std::string& path, const std::optional<std::string>& text, const std::string& test,
                          const std::vector<std::string>& axes, std::uint64_t seeds) {
    const ReadFile read = [&](const std::string& wanted) {
        return text && wanted.ends_with(path) ? *text : read_from_disk(wanted);
    };
    const auto file = test.empty() ? engine::ScenarioFile::open(
                                         "counted.yaml", "include: " + path + "\nmetrics: {all: {events: '*'}}", read)
                                   : engine::ScenarioFile::open(path);
    expect_same_as_alone(file, test, {axes, seeds});
}

// With no trace, a sweep keeps less of each world.
void expect_same_as_unoptimised(const std::string& text, std::uint64_t seeds, std::size_t worlds) {
    expect_same_as_alone(engine::ScenarioFile::open("untraced.yaml", text, read_from_disk), "",
                         {{}, seeds, worlds, compile::Passes::none()});
}

TEST(Equivalence, GeneratedScenarios) {
    for (std::uint64_t seed = 1; seed <= testing::scenarios_wanted(8); ++seed) {
        SCOPED_TRACE("generated scenario " + std::to_string(seed));
        expect_same_as_alone("generated.yaml", testing::generate_scenario(seed), "", {}, 8);
        expect_same_as_unoptimised(testing::generate_scenario(seed), 4, 2);
    }
}

TEST(Equivalence, GeneratedBouts) {
    for (std::uint64_t seed = 1; seed <= testing::scenarios_wanted(30); ++seed) {
        const std::string text = testing::generate_bout(seed);
        SCOPED_TRACE(text);
        expect_same_as_unoptimised(text, 200, seed % 3 == 0 ? 5 : 90);
    }
}

// Together the runs take more steps than 16 bits can count.
TEST(Equivalence, TimersAndClocksAtTheEdgesOfSixteenBits) {
    for (const int ticks : {32766, 32767, 65533, 65534}) {
        SCOPED_TRACE(ticks);
        expect_same_as_unoptimised("duration: " + std::to_string(ticks) + R"yaml( ticks
machines:
  nap:
    states:
      short: {transitions: [{after: 'random_int(32760, 32770) * dt', do: woke = tick, to: long}]}
      long: {transitions: [{after: 32767 ticks, do: woke += tick, to: endless}]}
      endless: {transitions: [{after: 1e9, do: woke = -1, to: short}]}
  overdue:
    states:
      waiting: {transitions: [{after: 0, when: tick > 32764, do: late += 1}]}
entities:
  sleeper: {vars: {woke: 0, late: 0}, machines: [nap, overdue]}
metrics: {ticks: tick, woke: sleeper.woke, late: sleeper.late}
)yaml",
                                   8, 2);
    }
}

TEST(Equivalence, SmallScenarios) {
    for (const std::string& path : cbp::testing::small_scenarios()) {
        SCOPED_TRACE(path);
        expect_same_as_alone(path, {}, "", {}, 6);
    }
}

TEST(Equivalence, Games) {
    const std::string gallery = CBP_SOURCE_DIR "/scenarios/";
    const std::string games = CBP_SOURCE_DIR "/tests/acceptance/games/";
    expect_same_as_alone(gallery + "boss.yaml", {}, "", {"power=2,3", "boss_hp=400", "Attack.swipe.harm=12"}, 5);
    expect_same_as_alone(gallery + "quest.yaml", {}, "walkthrough", {}, 6);
    expect_same_as_alone(gallery + "stealth.yaml", {}, "loud", {}, 6);
    for (const char* game : {"fuses.yaml", "grid_rules.yaml", "vending.yaml"})
        expect_same_as_alone(games + game, {}, "", {}, 6);
}

TEST(Equivalence, SearchesInWorldsWithFewMembersAndWithMany) {
    const std::string workloads = CBP_SOURCE_DIR "/scripts/benchmarks/workloads/";
    expect_same_as_alone(workloads + "predators.yaml", {}, "", {"size=40,260", "span=2"}, 6);
    expect_same_as_alone(workloads + "flock.yaml", {}, "", {"size=20,200", "span=0.1"}, 6);
}

TEST(Equivalence, ParamsThatCannotBeColumns) {
    const std::string text = R"(
duration: span
params:
  span: 5 ticks
  size: 1
  gain: 1
  double: gain * 2
  loud: false
  word: {default: {text: a}, vary: [a, b, '7']}
entities:
  cell: {prefab: cell, count: size}
prefabs:
  cell: {vars: {x: 0}, machines: [grow]}
machines:
  grow: {states: {on: {update: 'x += random(0, double) / (gain - 3) + (10 if loud else 0)'}}}
metrics:
  total: sum(it.x for cell)
  said: word
)";
    expect_same_as_alone("generated.yaml", text, "", {"span=2 ticks,0.1", "size=1..2", "gain=-1,3", "loud=true,false"},
                         5);
}

}  // namespace
}  // namespace cbp::study
