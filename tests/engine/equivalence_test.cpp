// The engine's main safety net: however a scenario is run, it gives the same trace, hash and error.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "engine/run.hpp"
#include "support/bout_generator.hpp"
#include "support/scenario_generator.hpp"

namespace cbp::engine {
namespace {

struct Recording : trace::Sink {
    void take(const trace::Event& event) override { trace += fmt::format("{} {}\n", event.tick, event.line); }

    std::string trace;
    std::string ending;
};

Recording record(const std::shared_ptr<const Compiled>& compiled, const sim::Tuning& tuning) {
    Recording recording;
    Run run(compiled, {.tuning = tuning, .sink = compiled->program.traces ? &recording : nullptr});
    const sim::Outcome& outcome = run.finish();
    recording.ending = outcome.fault
                           ? fmt::format("{} at {} by {} on {}", outcome.fault->message, outcome.fault->span.begin,
                                         outcome.fault->entity, outcome.fault->tick)
                           : fmt::format("hash {:x} on {}", run.hash(), run.tick());
    for (const sim::Failure& failure : outcome.failures) recording.ending += "\n" + failure.reason;
    for (const sim::MetricValue& metric : outcome.metrics) {
        if (const auto* number = std::get_if<double>(&metric)) recording.ending += fmt::format("\n{}", *number + 0.0);
    }
    return recording;
}

void expect_one_result(const std::string& yaml) {
    const auto file = ScenarioFile::open("generated.yaml", yaml);
    ASSERT_TRUE(file.value) << file.render();
    const auto plain = file.value->compile(nullptr, {}, {.passes = compile::Passes::none()});
    ASSERT_TRUE(plain.value) << plain.render();
    const Recording expected = record(plain.value, {.batch_size = 1});
    const auto expect_same = [&](const std::shared_ptr<const Compiled>& compiled, const sim::Tuning& tuning,
                                 std::string_view how) {
        const Recording got = record(compiled, tuning);
        EXPECT_EQ(got.ending, expected.ending) << how;
        EXPECT_TRUE(!compiled->program.traces || got.trace == expected.trace) << how;
    };

    const auto optimised = file.value->compile(nullptr, {}).value;
    expect_same(plain.value, {}, "passes off");
    expect_same(optimised, {.batch_size = 2}, "batches of 2");
    expect_same(optimised, {.threads = 4, .batch_size = 64}, "4 threads");
    for (const vm::Target& target : vm::targets())
        expect_same(optimised, {.kernels = &target.kernels}, std::string(target.name));
    expect_same(file.value->compile(nullptr, {}, {.traces = false}).value, {.threads = 4, .batch_size = 64},
                "no trace");
    expect_same(file.value->compile(nullptr, {}, {.coverage = true, .explains = true}).value, {}, "probes");
}

TEST(Equivalence, OfGeneratedScenarios) {
    for (std::uint64_t seed = 0; seed < cbp::testing::scenarios_wanted(30) && !HasFailure(); ++seed) {
        SCOPED_TRACE(fmt::format("generate_scenario({})", seed));
        expect_one_result(cbp::testing::generate_scenario(seed));
    }
}

TEST(Equivalence, OfGeneratedBouts) {
    for (std::uint64_t seed = 0; seed < cbp::testing::scenarios_wanted(30) && !HasFailure(); ++seed) {
        SCOPED_TRACE(fmt::format("generate_bout({})", seed));
        expect_one_result(cbp::testing::generate_bout(seed));
    }
}

TEST(Equivalence, OfSearchesAmongThoseWhoDriftJumpDieAndAreBorn) {
    expect_one_result(R"yaml(
rate: 10
duration: 150 ticks
components:
  Eyes:
    fields: {seen: 0, near: none, far: none}
    update:
      - near = nearest(fish within 6 where it.side != side and it.Eyes.seen < 40)
      - far = nearest(fish where it.side != side)
      - seen += count(fish within 2 + index % 5)
      - if: chance(0.003)
        then: position = vec(random(0, 200), 0, random(0, 200))
      - if: exists(near) and chance(0.02)
        then: [destroy near, "spawn fish(position = position + vec(3, 0, 0))"]
prefabs:
  fish:
    at: ["random(0, 200)", 0, "random(0, 200)"]
    vars: {side: index % 2}
    components: {Eyes: {}, Movement: {velocity: ["random(-2, 2)", 0, "random(-2, 2)"]}}
entities:
  fish: {prefab: fish, count: 260}
)yaml");
}

TEST(Equivalence, OfACrowdWhoseSelectorsShareASearch) {
    expect_one_result(R"yaml(
rate: 10
duration: 25 ticks
components:
  Wings:
    fields: {mates: 0, pull: [0, 0, 0], weight: 0, close: none}
    update:
      - mates = count(bird within 9)
      - if: index % 7 != 0
        then:
          - pull = sum(it.position for bird within 9) + sum(normalize(position - it.position) for bird within 4)
          - weight = sum(it.mass for bird within 9) + sum(it.mass for bird within 5) + count(crow within 9)
      - if: chance(0.02)
        then: position = vec(random(0, 30), random(0, 4), random(0, 30))
      - close = nearest(bird within 9 where it.mass > mass)
      - weight += sum(count(bird within 3) for bird within 2)
      - if: chance(0.01)
        then: [destroy close, "spawn crow(position = position)"]
prefabs:
  bird:
    at: ["random(0, 30) + (1e7 if index % 50 == 0 else 0)", "random(0, 4)", "random_int(0, 30)"]
    vars: {mass: "random(0, 1)"}
    components: {Wings: {}, Movement: {velocity: ["random(-2, 2)", 0, 0]}}
  crow: {extends: bird, vars: {mass: 2, black: true}}
entities:
  bird: {prefab: bird, count: 230}
  crow: {prefab: crow, count: 40}
)yaml");
}

TEST(Equivalence, OfAWhereThatWouldFaultForSomeoneWhoIsNotYetNear) {
    expect_one_result(R"yaml(
duration: 200 ticks
components:
  Eyes: {fields: {seen: 0}, update: "seen += count(post within 4 where 1 / (it.rank - rank - 7) > 2)"}
entities:
  post: {count: 40, tags: [post], at: [index * 3, 0, 0], vars: {rank: index}}
  walker:
    count: 3
    at: [index * 4, 0, 1]
    vars: {rank: index}
    components: {Eyes: {}, Movement: {velocity: [6, 0, 0]}}
)yaml");
}

TEST(Equivalence, OfLengthsOnEitherSideOfABound) {
    expect_one_result(R"yaml(
duration: 1 ticks
components:
  Ruler:
    fields: {v: "vec(3 * (1 + (index - 50) * 2e-17), 0, 4 * (1 + (index % 7 - 3) * 1.2e-16))", below: 0}
    update: log '{length(v) < 5} {length(v * 2) <= 10} {length(v * 3) > 15} {length(v / 10) >= 0.5}'
entities: {rod: {count: 100, components: {Ruler: {}}}}
)yaml");
}

TEST(Equivalence, OfWhatOthersReadWhileItIsSeldomWritten) {
    expect_one_result(R"yaml(
duration: 30 ticks
tables: {Item: {ale: {price: 1}, fish: {price: 2}}}
commands: {Poke: {}}
components:
  Stall:
    update:
      - if: chance(0.2)
        then: "bag[pick(it.price for Item)] += 1"
      - seen = sum(it.bag[Item.fish] + it.bag[Item.ale] * index for trader)
      - if: chance(0.1)
        then: send Poke to best(it.pokes for trader)
      - if: chance(0.01)
        then: [destroy, spawn trader]
prefabs:
  trader:
    vars: {bag: {per: Item, value: 1}, seen: 0, pokes: 1}
    components: {Stall: {}}
    reactions: [{on: Poke, do: [pokes += 1, "pokes += mean(it.pokes for trader)"]}]
entities: {trader: {prefab: trader, count: 70}}
input: [{at: 9 ticks, do: "trader#3.bag[Item.fish] = 40"}]
)yaml");
}

TEST(Equivalence, OfAxesThatLeaveTheGroundByEveryRoute) {
    for (const char* route : {"position.y += 0", "velocity = velocity + vec(0, lift, 0)", "aim = vec(0, tick, 0)",
                              "spawn ball(position = position + vec(0, lift, 0))", "send Toss(vec(0, lift, 0))",
                              "aim = sum(it.position + vec(0, lift, 0) for ball)", "aim = kite.position"}) {
        expect_one_result(fmt::format(R"yaml(
duration: 6 ticks
commands: {{Toss: {{to: vec}}}}
components:
  Play:
    update:
      - position += aim * dt
      - if: chance(0.2)
        then: "{}"
prefabs:
  ball:
    at: [index, 0, 1]
    vars: {{aim: [1, 0, 0], lift: index}}
    components: {{Play: {{}}, Movement: {{velocity: [1, 0, 2]}}}}
    reactions: [{{on: Toss, do: aim = to}}]
entities:
  ball: {{prefab: ball, count: 20}}
  kite: {{at: [0, "random(1, 2)", 0]}}
)yaml",
                                      route));
    }
}

TEST(Equivalence, OfSelectorsThatAskTheSameForEveryone) {
    expect_one_result(R"yaml(
duration: 12 ticks
components:
  Census:
    update:
      - n = random_int(1, 60)
      - log '{count(ant where it.n > 30)} {any(ant where it.n == 7)} {best(it.n for ant where it.n > 50)}'
      - log '{lowest(it.n for ant)} {highest(it.n % 7 for ant)} {sum(it.n / 7 for ant)} {mean(it.n for ant)}'
      - if: tick == 11
        then: log '{count(ant where 1 / (it.n - ant#9.n) > 0)}'
entities:
  ant: {count: 70, tags: [ant], vars: {n: index}, components: {Census: {}}}
  bee: {count: 5, vars: {n: 0}, components: {Census: {}}}
)yaml");
}

TEST(Equivalence, OfTimersAndBoundsBeyondSixteenBits) {
    expect_one_result(R"yaml(
rate: 1
duration: 67000 ticks
until: clock.wear > 65600 or clock.wear <= 0
machines:
  chime:
    states:
      wait:
        transitions:
          - {after: "random(20000, 33500)", do: wear += 13000.5}
          - {after: 65533 + index, to: rung}
      rung: {enter: log 'rung'}
entities:
  clock: {vars: {wear: 0.5}, machines: [chime]}
  bell: {count: 7, vars: {wear: 0}, machines: [chime]}
)yaml");
}

TEST(Equivalence, OfTheFirstFaultAmongIndependentRows) {
    expect_one_result(R"yaml(
components:
  Fuse: {fields: {left: "random_int(20, 900)", heat: 0}, update: [left -= 1, heat = 1 / left]}
  Root: {fields: {x: "random_int(19, 900)", y: 0}, update: [x -= 1, y = sqrt(x)]}
entities:
  bomb: {count: 700, components: {Fuse: {}, Root: {}}}
)yaml");
}

TEST(Equivalence, OfTheFirstFaultAmongASelectorsCandidates) {
    expect_one_result(R"yaml(
entities:
  cell: {count: 40, tags: [cell], vars: {n: index}}
  judge:
    init: log '{sum(1 / (it.n - 30) + sqrt(20 - it.n) for cell)}'
)yaml");
}

}  // namespace
}  // namespace cbp::engine
