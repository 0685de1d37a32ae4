// A run that is saved and resumed must go on exactly as the unbroken run does.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/scenario_generator.hpp"
#include "verify/case.hpp"
#include "verify/suite/discovery.hpp"

namespace cbp::verify {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

SimulationOptions writing_to(std::string& text, std::optional<std::uint64_t> seed) {
    const auto write = [&text](const EventView& event) { text += fmt::format("{} {}\n", event.tick, event.text); };
    return {.seed = seed, .retained_events = 0, .listener = write, .finishes = false};
}

// Each tick is played by a run that is fresh from the snapshot of the one before, so whatever a snapshot loses shows
// in the trace or the ending. The runs take turns among the programs. The ticks in between keep long runs affordable.
void expect_relay_matches(const std::vector<Scenario>& programs, std::optional<std::uint64_t> seed,
                          std::uint64_t stride = 1) {
    std::string whole;
    std::string relayed;
    Simulation unbroken(programs[0], writing_to(whole, seed));
    Simulation run(programs[0], writing_to(relayed, seed));
    std::size_t turn = 0;
    while (!run.fault()) {
        turn = (turn + 1) % programs.size();
        run = Simulation::resume(programs[turn], run.save(), writing_to(relayed, {}));
        ASSERT_EQ(run.hash(), unbroken.hash()) << "on tick " << run.tick() << " with program " << turn;
        ASSERT_EQ(run.status(), unbroken.status()) << "on tick " << run.tick();
        if (run.status() != cbp::Status::running) break;
        run.step(stride);
        unbroken.step(stride);
        ASSERT_EQ(std::exchange(relayed, ""), std::exchange(whole, "")) << "with program " << turn;
    }
    EXPECT_EQ(render_json(result_of(run, true)), render_json(result_of(unbroken, true)));
    EXPECT_EQ(relayed, whole);
}

// With the passes on, and then with them off and every probe in. Empty if it does not compile.
std::vector<Scenario> programs_of(const ScenarioFile& file, const std::string& test) {
    std::vector<Scenario> programs;
    try {
        programs.emplace_back(file, LoadOptions{.test = test, .sealed = true});
    } catch (const Error&) {
        return {};
    }
    programs.emplace_back(
        file, LoadOptions{.test = test, .optimise = false, .sealed = true, .coverage = true, .explains = true});
    return programs;
}

class EveryTick : public ::testing::TestWithParam<const char*> {};

TEST_P(EveryTick, OfEveryScenarioCanBeResumed) {
    std::size_t relays = 0;
    for (const auto& [path, file] : discover({fmt::format("{}/{}", CBP_SOURCE_DIR, GetParam())}, 1).scenarios) {
        for (const auto& [test, seeds] : file.tests().empty() ? std::vector<TestCase>(1) : file.tests()) {
            SCOPED_TRACE(fmt::format("{}:{}", path, test));
            const std::vector<Scenario> programs = programs_of(file, test);
            if (programs.empty()) continue;
            expect_relay_matches(programs, seeds.empty() ? std::nullopt : std::optional(seeds.front()));
            ++relays;
        }
    }
    EXPECT_GT(relays, 5U);
}

INSTANTIATE_TEST_SUITE_P(Snapshot, EveryTick, ::testing::Values("scenarios", "tests/acceptance"));

TEST(Snapshot, GeneratedScenariosCanBeResumed) {
    for (std::uint64_t seed = 1; seed <= 24; ++seed) {
        SCOPED_TRACE(fmt::format("generated scenario {}", seed));
        const ScenarioFile file("generated.yaml", {.text = cbp::testing::generate_scenario(seed)});
        const std::vector<Scenario> programs = programs_of(file, "");
        ASSERT_FALSE(programs.empty());
        expect_relay_matches(programs, {}, 1 + seed % 3);
    }
}

Scenario counter(std::string_view name, std::string_view step, std::string_view duration = "10 ticks") {
    const std::string text = fmt::format(R"(
name: {}
duration: {}
machines: {{count: {{states: {{up: {{update: total += {}}}}}}}}}
entities: {{counter: {{vars: {{total: 0}}, machines: [count]}}}}
metrics: {{total: counter.total}}
)",
                                         name, duration, step);
    return Scenario("counter.yaml", {.text = text, .sealed = true});
}

std::string snapshot_at(const Scenario& scenario, std::uint64_t tick) {
    Simulation run(scenario, {.finishes = false});
    run.step(tick);
    return run.save();
}

auto resuming(const Scenario& scenario, const std::string& snapshot) {
    return [=] { Simulation::resume(scenario, snapshot); };
}

TEST(Snapshot, EveryDamagedByteAndEveryCutIsRefused) {
    const Scenario scenario = counter("one", "1");
    const std::string snapshot = snapshot_at(scenario, 3);
    for (std::size_t place = 0; place < snapshot.size(); ++place) {
        std::string damaged = snapshot;
        damaged[place] ^= 1;
        EXPECT_THROW(resuming(scenario, damaged)(), Error) << place;
        EXPECT_THROW(resuming(scenario, snapshot.substr(0, place))(), Error) << place;
    }
}

TEST(Snapshot, SaysWhyItIsRefused) {
    const Scenario scenario = counter("one", "1");
    const std::string snapshot = snapshot_at(scenario, 3);
    const auto refused = [](const char* reason) { return ThrowsMessage<Error>(HasSubstr(reason)); };
    EXPECT_THAT(resuming(counter("two", "2"), snapshot), refused("another scenario, 'one'"));
    EXPECT_THAT(resuming(counter("one", "2"), snapshot), refused("other code, params or test"));
    EXPECT_THAT(resuming(scenario, "cbp-snapshot 2\n........"), refused("format 2"));
    EXPECT_THAT(resuming(scenario, "# cbp-trace 1\n"), refused("not a snapshot"));
}

TEST(Snapshot, GoesOnUnderAnotherNameAndALongerDuration) {
    const std::string snapshot = snapshot_at(counter("one", "1"), 10);
    const Result result = run_case(counter("renamed", "1", "25 ticks"), {.snapshot = snapshot});
    EXPECT_EQ(render_metrics(result), "total = 25\n");
}

}  // namespace
}  // namespace cbp::verify
