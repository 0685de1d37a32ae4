// A run that is saved and resumed must go on exactly as the unbroken run does.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "store/bytes.hpp"
#include "support/scenario_generator.hpp"
#include "verify/case.hpp"
#include "verify/suite/discovery.hpp"

namespace cbp::verify {
namespace {

using Compiled = std::shared_ptr<const engine::Compiled>;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

struct Transcript final : trace::Sink {
    void take(const trace::Event& event) override { text += fmt::format("{} {}\n", event.tick, event.line); }
    std::string text;
};

std::string ending_of(engine::Run& run, const Compiled& compiled) {
    return render_json(result_of(run, compiled, true));
}

// Each tick is played by a run that is fresh from the snapshot of the one before, so whatever a snapshot loses shows
// in the trace or the ending. The runs take turns among the programs. The ticks in between keep long runs affordable.
void expect_relay_matches(const std::vector<Compiled>& programs, std::optional<std::uint64_t> seed,
                          std::uint64_t stride = 1) {
    Transcript whole;
    Transcript relayed;
    engine::Run unbroken(programs[0], {.seed = seed, .sink = &whole});
    std::optional<engine::Run> run(std::in_place, programs[0], engine::RunOptions{.seed = seed, .sink = &relayed});
    std::size_t turn = 0;
    while (!run->outcome().fault) {
        const std::string snapshot = run->save();
        turn = (turn + 1) % programs.size();
        run.emplace(programs[turn], engine::RunOptions{.sink = &relayed}, snapshot);
        ASSERT_EQ(run->hash(), unbroken.hash()) << "on tick " << run->tick() << " with program " << turn;
        ASSERT_EQ(run->is_over(), unbroken.is_over()) << "on tick " << run->tick();
        if (run->is_over()) break;
        const std::uint64_t next = run->tick() + stride;
        run->advance_to(next);
        unbroken.advance_to(next);
        ASSERT_EQ(std::exchange(relayed.text, ""), std::exchange(whole.text, "")) << "with program " << turn;
    }
    EXPECT_EQ(ending_of(*run, programs[turn]), ending_of(unbroken, programs[0]));
    EXPECT_EQ(relayed.text, whole.text);
}

// With the passes on, and then with them off and every probe in. Empty if it does not compile.
std::vector<Compiled> programs_of(const engine::ScenarioFile& file, const model::Test* test) {
    const Compiled fast = file.compile(test, {}).value;
    if (!fast) return {};
    return {fast,
            file.compile(test, {}, {.coverage = true, .explains = true, .passes = compile::Passes::none()}).value};
}

class EveryTick : public ::testing::TestWithParam<const char*> {};

TEST_P(EveryTick, OfEveryScenarioCanBeResumed) {
    std::size_t relays = 0;
    for (const auto& [path, file] : discover({fmt::format("{}/{}", CBP_SOURCE_DIR, GetParam())}, 1).scenarios) {
        if (!file.value) continue;
        std::vector<const model::Test*> tests;
        for (const model::Test& test : file.value->tests()) tests.push_back(&test);
        if (tests.empty()) tests.push_back(nullptr);
        for (const model::Test* test : tests) {
            SCOPED_TRACE(path + (test != nullptr ? ":" + test->name.text : ""));
            const std::vector<Compiled> programs = programs_of(*file.value, test);
            if (programs.empty()) continue;
            const bool seeded = test != nullptr && !test->seeds.empty();
            expect_relay_matches(programs, seeded ? std::optional(test->seeds.front()) : std::nullopt);
            ++relays;
        }
    }
    EXPECT_GT(relays, 5U);
}

INSTANTIATE_TEST_SUITE_P(Snapshot, EveryTick, ::testing::Values("scenarios", "tests/acceptance"));

TEST(Snapshot, GeneratedScenariosCanBeResumed) {
    for (std::uint64_t seed = 1; seed <= 24; ++seed) {
        SCOPED_TRACE(fmt::format("generated scenario {}", seed));
        const auto file = engine::ScenarioFile::open("generated.yaml", cbp::testing::generate_scenario(seed));
        const std::vector<Compiled> programs = programs_of(*file.value, nullptr);
        ASSERT_FALSE(programs.empty());
        expect_relay_matches(programs, {}, 1 + seed % 3);
    }
}

Compiled counter(std::string_view name, std::string_view step, std::string_view duration = "10 ticks") {
    const std::string text = fmt::format(R"(
name: {}
duration: {}
machines: {{count: {{states: {{up: {{update: total += {}}}}}}}}}
entities: {{counter: {{vars: {{total: 0}}, machines: [count]}}}}
metrics: {{total: counter.total}}
)",
                                         name, duration, step);
    return engine::ScenarioFile::open("counter.yaml", text).value->compile(nullptr, {}).value;
}

std::string snapshot_at(const Compiled& compiled, std::uint64_t tick) {
    engine::Run run(compiled, {});
    run.advance_to(tick);
    return run.save();
}

auto resuming(const Compiled& compiled, const std::string& snapshot) {
    return [=] { engine::Run(compiled, {}, snapshot); };
}

TEST(Snapshot, EveryDamagedByteAndEveryCutIsRefused) {
    const Compiled compiled = counter("one", "1");
    const std::string snapshot = snapshot_at(compiled, 3);
    for (std::size_t place = 0; place < snapshot.size(); ++place) {
        std::string damaged = snapshot;
        damaged[place] ^= 1;
        EXPECT_THROW(resuming(compiled, damaged)(), store::SnapshotError) << place;
        EXPECT_THROW(resuming(compiled, snapshot.substr(0, place))(), store::SnapshotError) << place;
    }
}

TEST(Snapshot, SaysWhyItIsRefused) {
    const Compiled compiled = counter("one", "1");
    const std::string snapshot = snapshot_at(compiled, 3);
    const auto refused = [](const char* reason) { return ThrowsMessage<store::SnapshotError>(HasSubstr(reason)); };
    EXPECT_THAT(resuming(counter("two", "2"), snapshot), refused("another scenario, 'one'"));
    EXPECT_THAT(resuming(counter("one", "2"), snapshot), refused("other code, params or test"));
    EXPECT_THAT(resuming(compiled, "cbp-snapshot 2\n........"), refused("format 2"));
    EXPECT_THAT(resuming(compiled, "# cbp-trace 1\n"), refused("not a snapshot"));
}

TEST(Snapshot, GoesOnUnderAnotherNameAndALongerDuration) {
    const std::string snapshot = snapshot_at(counter("one", "1"), 10);
    const Result result = run_case(counter("renamed", "1", "25 ticks"), {.snapshot = snapshot});
    EXPECT_EQ(result.metrics, std::vector<sim::MetricValue>{25.0});
}

}  // namespace
}  // namespace cbp::verify
