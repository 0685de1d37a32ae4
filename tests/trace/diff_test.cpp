#include "trace/diff/compare.hpp"
#include "trace/diff/render.hpp"
#include "trace/spool.hpp"
#include "trace/support.hpp"

namespace cbp::trace::diff {
namespace {

using testing::HasSubstr;
using testing::Not;

Result compare_texts(const std::string& left, const std::string& right, const Options& options = {}) {
    Reader old_trace = trace_of("old", left);
    Reader new_trace = trace_of("new", right);
    return compare(old_trace, new_trace, options);
}

std::string report(const std::string& left, const std::string& right, const Options& options = {}) {
    return render_text(compare_texts(left, right, options));
}

TEST(Diff, LayoutAndFormatAreNoDifference) {
    EXPECT_EQ(report("0 a spawn -\n1 a destroy\n", "0 a spawn -\r\n# note\r\n1 a destroy"),
              "The traces are the same (2 events).\n");
    Reader text = trace_of("old", "1 a destroy\n");
    Reader json = Reader::from_memory("new", R"({"format":"cbp-trace","version":1}
                                                {"tick":1,"subject":"a","kind":"destroy"})");
    EXPECT_TRUE(compare(text, json).matches());
}

TEST(Diff, ExplainsEachEntity) {
    EXPECT_EQ(report("0 late spawn -\n0 calm spawn -\n5 late log 1\n6 odd log 1\n7 gone log 1\n9 late log 2\n",
                     "0 late spawn -\n0 calm spawn -\n6 odd log 2\n8 late log 1\n8 born log 1\n12 late log 2\n",
                     {.context = 1}),
              R"(The traces differ in behaviour.

First difference, at tick 5:
  old:4
    3 | 0 calm spawn -
  - 4 | 5 late log 1
    5 | 6 odd log 1
  new:4
    3 | 0 calm spawn -
  + 4 | 6 odd log 2
    5 | 8 late log 1

Entities: 1 changed, 1 only in old, 1 only in new, 1 shifted, 1 matching
  odd: changed at its event 1 (1 event, now 1)
    - 6 odd log 1
    + 6 odd log 2
  gone: only in old (1 event)
    - 7 gone log 1
  born: only in new (1 event)
    + 8 born log 1
  late: the same events, 3 ticks later, from its event 2 on
    - 5 late log 1
    + 8 late log 1
)");
}

TEST(Diff, TellsDriftFromShift) {
    EXPECT_THAT(report("10 a b\n20 a b\n", "9 a b\n18 a b\n"),
                HasSubstr("a: the same events, drifting between 2 ticks earlier and 1 tick earlier\n"));
}

TEST(Diff, AShiftMayPushEventsPastTheEnd) {
    const std::string left = "10 a b\n20 a b\n30 a b\n";
    EXPECT_THAT(report(left + "31 z end\n", "13 a b\n23 a b\n31 z end\n"),
                HasSubstr("a: the same events, 3 ticks later (1 event would come after the end of new)"));
    EXPECT_THAT(report(left + "40 z end\n", "13 a b\n23 a b\n40 z end\n"),
                HasSubstr("a: changed at its event 3 (3 events, now 2)\n    - 30 a b\n    + (no more events)"));
}

TEST(Diff, OrderBetweenEntitiesMattersOnlyWithoutATolerance) {
    const std::string left = "1 a x\n1 b x\n";
    const std::string right = "1 b x\n1 a x\n";
    EXPECT_EQ(compare_texts(left, right).verdict, Verdict::reordered);
    EXPECT_EQ(report(left, right, {.tolerance = 0}), "The traces match within 0 ticks (2 events).\n");
}

TEST(Diff, ShowsTheFirstEventBeyondTheToleranceAmongItsEntitys) {
    const std::string left = "1 a x\n2 b x\n10 a y\n20 a z\n";
    const std::string right = "2 b x\n3 a x\n13 a y\n20 a z\n";
    EXPECT_TRUE(compare_texts(left, right, {.tolerance = 3}).matches());
    EXPECT_THAT(report(left, right, {.tolerance = 2}), HasSubstr("    2 | 1 a x\n  - 4 | 10 a y\n    5 | 20 a z\n"));
}

TEST(Diff, Filters) {
    const std::string left = "1 grunt#1 state x\n1 grunt#1 log 1\n1 grunt#2 state x\n1 boss state x\n";
    const std::string right = "1 grunt#1 state x\n1 grunt#1 log 2\n1 grunt#2 state y\n";
    Options options{.entities = {{Pattern("grunt#*")}, {Pattern("*2")}}};
    EXPECT_FALSE(compare_texts(left, right, options).matches());
    options.kinds.ignore = {Pattern("log")};
    EXPECT_EQ(report(left, right, options), "The traces are the same (1 event).\n");

    const Options only{.right_lines = {Pattern("boss state *")}};
    EXPECT_TRUE(compare_texts("1 boss state x\n", left, only).matches());
    EXPECT_FALSE(compare_texts(left, left, only).matches());
}

TEST(Diff, ChecksIdenticalStretchesToo) {
    const std::string trace = "1 a b\n2 a b\n1 a b\n";
    EXPECT_EQ(error_of([&] { compare_texts(trace, trace); }), "old:4: the tick goes backwards, from 2 to 1");
}

TEST(Diff, BoundsItsOutput) {
    std::string many;
    for (int i = 0; i < 1000; ++i) many += "1 e#" + std::to_string(i) + " spawn e\n";
    const std::string crowded = report("", many);
    EXPECT_THAT(crowded, testing::EndsWith("  ... and 980 more\n"));
    EXPECT_LT(crowded.size(), 2000);

    const std::string padding(5000, 'x');
    const std::string wide = report("1 a log " + padding + "OLD" + padding, "1 a log " + padding + "\x1b" + padding);
    EXPECT_THAT(wide, testing::AllOf(HasSubstr("xOLDx"), HasSubstr("x\\x1bx")));
    EXPECT_LT(wide.size(), 2000);
}

TEST(Diff, SaysWhenASummaryIsBlurred) {
    const std::string left = "1 a x\n2 a y\n3 a z\n";
    EXPECT_THAT(report(left, "11 a x\n12 a y\n13 a z\n", {.backlog_bytes = 0}), HasSubstr("10 ticks later\n"));
    EXPECT_THAT(
        report(left, "11 a x\n12 a y\n13 a q\n", {.backlog_bytes = 0}),
        HasSubstr("changed at or after its event 2 (3 events, now 3); the sides are too far apart to say more"));
}

TEST(Diff, ColoursOnlyWhenAsked) {
    const Result result = compare_texts("1 a x\n", "1 a y\n");
    EXPECT_THAT(render_text(result), Not(HasSubstr("\x1b")));
    EXPECT_THAT(render_text(result, {}, true), HasSubstr("\x1b[31m  - 2 | 1 a x"));
}

TEST(Diff, RendersJson) {
    const std::string event = R"({"tick":1,"subject":"a","kind":"log","detail":"x","line":2})";
    const std::string rest = R"(,"before":[],"after":[],"causes":[],"more_causes":false})";
    EXPECT_EQ(render_json(compare_texts("1 a log x\n", "")),
              R"({"ok":false,"verdict":"changed","left":{"name":"old","events":1},"right":{"name":"new","events":0},)"
              R"("tolerance":null,"divergence":{"left":{"event":)" +
                  event + rest + R"(,"right":{"event":null)" + rest +
                  R"(},"counts":{"matching":0,"changed":0,"only_left":1,"only_right":0,"drifting":0,"shifted":0},)"
                  R"("entities":[{"name":"a","change":"only_left","agreed":0,"min_shift":0,"max_shift":0,"exact":true,)"
                  R"("left":{"events":1,"first":)" +
                  event + R"(},"right":{"events":0,"first":null}}]})");
}

TEST(Diff, FollowsCausesToTheirRules) {
    Sources sources;
    const std::uint32_t file = sources.add("game.yaml", "- {do: send Hit}\n  - {on: Hit, to: hurt}\n");
    Spool spool;
    spool.take({1, "world key space down", {}, 1, 0});
    spool.take({1, "boss command Hit", {file, 7, 15}, 2, 1});
    spool.take({1, "boss state m idle -> hurt", {file, 21, 40}, 3, 2});
    Reader golden = trace_of("golden", "1 world key space down\n1 boss command Hit\n");
    Reader run = spool.read("the run");
    const Result result = compare(golden, run);
    const Sides<diff::Run> runs{.right = {&spool, &sources}};

    EXPECT_THAT(render_text(result, runs), HasSubstr(R"(
Why, in the run:
  1 boss state m idle -> hurt
      game.yaml:2: - {on: Hit, to: hurt}
  caused by 1 boss command Hit
      game.yaml:1: - {do: send Hit}
  caused by 1 world key space down

)"));
    EXPECT_THAT(render_json(result, runs),
                HasSubstr(R"("rule":{"file":"game.yaml","line":1,"text":"- {do: send Hit}"})"));
}

}  // namespace
}  // namespace cbp::trace::diff
