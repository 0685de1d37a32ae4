// What the passes make of small scenarios, as printed code.
#include <gmock/gmock.h>

#include "compile/compile.hpp"
#include "model/document.hpp"

namespace cbp::compile {
namespace {

using testing::HasSubstr;
using testing::Not;

program::Program compiled(const std::string& yaml, Passes passes = {}, bool outcome_only = false) {
    Sources sources;
    Diagnostics diagnostics;
    const model::Scenario scenario =
        model::Document::read("test.yaml", yaml, sources, diagnostics).value().build(nullptr, {}, sources, diagnostics);
    std::optional<program::Program> program =
        compile(scenario, {.traces = false, .passes = passes, .outcome_only = outcome_only}, sources, diagnostics);
    for (const Diagnostic& diagnostic : diagnostics.sorted()) ADD_FAILURE() << render(diagnostic, sources);
    return std::move(program.value());
}

std::string listing(const program::Program& program, const std::string& block) {
    const auto found = std::ranges::find(program.blocks, block, &program::Block::name);
    return found == program.blocks.end() ? "no such block" : program::print(program, *found);
}

std::string with_update(const std::string& update, const std::string& more = "") {
    return "components:\n  Body:\n    update: " + update +
           "\nentities:\n  ant:\n    count: 9\n    tags: [bug]\n    at: [index, 0, 0]\n    components: {Body: {}}\n"
           "    vars: {a: index, b: index, fixed: 2, friend: none}\n" +
           more;
}

TEST(Listing, ArithmeticWritesStraightToItsColumn) {
    EXPECT_EQ(listing(compiled(with_update("a += b * fixed")), "ant Body"), "c1 = add_product c1 c2 2\n");
}

TEST(Listing, TheSameBehaviourInOtherWordsIsTheSameCode) {
    const std::string plain = listing(compiled(with_update("a += b")), "ant Body");
    EXPECT_EQ(listing(compiled(with_update("a = a + b")), "ant Body"), plain);
    EXPECT_EQ(listing(compiled(with_update("a = ahead", "define: {ahead: a + b}")), "ant Body"), plain);
    EXPECT_EQ(listing(compiled(with_update("run grow(b)", "actions: {grow(by number): a += by}")), "ant Body"), plain);
    EXPECT_EQ(listing(compiled(with_update("self.a += b * 1 + 0")), "ant Body"), plain);
}

TEST(Listing, WithoutPassesEveryStepIsItsOwn) {
    EXPECT_EQ(listing(compiled(with_update("a += b * fixed"), Passes::none()), "ant Body"),
              "r0 = multiply c2 c3\nr0 = add c1 r0\nc1 = move r0\n");
}

TEST(Listing, ClampsAndChancesAreOneInstruction) {
    EXPECT_EQ(listing(compiled(with_update("\n      if: chance(0.25)\n      then: a = min(a + 1, 10)")), "ant Body"),
              "m0 = chance c0 0.25\nbranch m0\n  c1 = add_up_to c1 1 10\n");
}

TEST(Listing, AValueIsComputedAgainOnlyAfterItsOperandChanges) {
    EXPECT_EQ(listing(compiled(with_update("[b = sqrt(a), b += sqrt(a), a = 1, b += sqrt(a)]")), "ant Body"),
              "r0 = sqrt c1\nc2 = move r0\nc2 = add c2 r0\nc1 = move 1\nr0 = sqrt c1\nc2 = add c2 r0\n");
}

TEST(Listing, MovementWithNoAccelerationIsOneInstructionAnAxis) {
    const std::string code = listing(
        compiled("entities: {ball: {count: 2, components: {Movement: {velocity: [1, 3, 2]}}}}"), "ball Movement");
    EXPECT_THAT(code, Not(HasSubstr("sqrt")));
    EXPECT_EQ(std::ranges::count(code, '\n'), 3);
}

TEST(Listing, AConditionIsNotTestedAgainInsideItsOwnBranch) {
    EXPECT_EQ(listing(compiled(with_update("{if: a > 1.5, then: {if: a > 1.5, then: b = 0}}")), "ant Body"),
              "m0 = greater c1 1.5\nbranch m0\n  c2 = move 0\n");
}

const std::string runner = R"yaml(
machines:
  pace:
    states:
      rest: {update: 'breath = min(breath + 1, 9)', transitions: [{when: breath >= 5, to: sprint}]}
      sprint: {update: breath -= 2, transitions: [{after: 3 ticks, to: rest}]}
entities:
  runner: {vars: {breath: 0}, machines: [pace]}
)yaml";

TEST(Listing, WhatStatesAddToANumberAndALevelThatTheyWaitForAreOnePass) {
    EXPECT_THAT(listing(compiled(runner), "runner update"),
                HasSubstr("c1 = dispatch c2 5 [1, 3) -> (m0)\n    arm 1 9 [1, 2) (m0)\n      branch m0\n"));
}

TEST(Listing, ARunThatIsNeverSavedHasItsTimersOnlyInSixteenBits) {
    EXPECT_THAT(listing(compiled(runner), "runner update"), HasSubstr("c3 = add t0.c1 3 narrow c4"));
    EXPECT_THAT(listing(compiled(runner, {}, true), "runner update"), HasSubstr("c3 = set_timer 3\n"));
    EXPECT_TRUE(compiled(runner, {}, true).has_fixed_cast);
}

TEST(Listing, AnAxisThatIsAlwaysZeroIsLeftOut) {
    const std::string code = listing(
        compiled("entities: {ball: {count: 2, components: {Movement: {velocity: [1, 0, 2]}}}}"), "ball Movement");
    EXPECT_EQ(std::ranges::count(code, '\n'), 2);
}

TEST(Listing, AShortEntryIsInlinedAndItsTimerIsTestedInSixteenBits) {
    const program::Program program = compiled(R"yaml(
machines:
  blink: {states: {lit: {transitions: [{after: "random(1, 3)", to: lit}]}}}
entities: {lamp: {count: 9, machines: [blink]}}
)yaml");
    const std::string code = listing(program, "lamp update");
    EXPECT_THAT(code, HasSubstr("m0 = is_due c2 t0.c1 narrow c4\n"));
    EXPECT_THAT(code, HasSubstr("c2 = add_wait t0.c1 r0 60 narrow c4\n"));
}

TEST(Passes, OnlyWhatAStepWritesAndOthersReadIsShadowed) {
    EXPECT_EQ(compiled(with_update("a = sum(it.a for bug)")).components.at(0).shadows.size(), 1U);
    EXPECT_TRUE(compiled(with_update("a = sum(it.b for bug)")).components.at(0).shadows.empty());
}

TEST(Passes, RowsAreIndependentUnlessSomethingReachesOrWatchesThem) {
    EXPECT_TRUE(compiled(with_update("a += 1")).rows_are_independent);
    EXPECT_FALSE(compiled(with_update("a = count(bug)")).rows_are_independent);
    EXPECT_FALSE(compiled(with_update("world.n += 1", "world: {n: 0}")).rows_are_independent);
    EXPECT_FALSE(compiled(with_update("a += 1", "until: ant#1.a > 3")).rows_are_independent);
}

TEST(Passes, OnlyAWhereThatCannotChangeWidensAClearance) {
    const auto stable_size = [](const std::string& where) {
        return compiled(with_update("a = count(bug within 3 where " + where + ")")).queries.at(0).stable_size;
    };
    EXPECT_GT(stable_size("it.b != b"), 0U);
    EXPECT_EQ(stable_size("it.b != b and it.a > 1"), stable_size("it.b != b"));
    EXPECT_GT(stable_size("it.b == 1 - b * 2"), 0U);
    EXPECT_EQ(stable_size("it.a != b"), 0U);
    EXPECT_EQ(stable_size("it.b != tick"), 0U);
}

}  // namespace
}  // namespace cbp::compile
