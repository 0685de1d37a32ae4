#include "base/diagnostics.hpp"

#include <gtest/gtest.h>

#include "base/limits.hpp"

namespace cbp {
namespace {

TEST(Sources, CountsColumnsInCharacters) {
    Sources sources;
    const std::uint32_t file = sources.add("a.yaml", "one\r\nżółw: x\n");
    const Location where = sources.locate({file, 14, 15});
    EXPECT_EQ(where.line, 2U);
    EXPECT_EQ(where.column, 7U);
    EXPECT_EQ(where.line_text, "żółw: x");
    EXPECT_EQ(sources.locate({file, 0, 1}).line_text, "one");
}

TEST(Sources, LocatesNowhereAndBeyondTheEnd) {
    Sources sources;
    const std::uint32_t file = sources.add("a.yaml", std::string(512, 'x'));
    EXPECT_EQ(sources.locate({}).line, 0U);
    EXPECT_EQ(sources.locate({file, 9'000, 9'001}).column, 513U);
    EXPECT_EQ(sources.text(Span{file, 9'000, 9'001}), "");
}

TEST(Render, ShowsPlaceExcerptHintAndNotes) {
    Sources sources;
    const std::uint32_t file = sources.add("a.yaml", "é: 1\n\té: 2\n");
    EXPECT_EQ(render({Severity::error, {file, 7, 10}, "twice", "remove one", {{{file, 0, 2}, "first"}}}, sources),
              "a.yaml:2:2: error: twice\n"
              "    2 |  é: 2\n"
              "      |  ^~\n"
              "  hint: remove one\n"
              "a.yaml:1:1: note: first\n"
              "    1 | é: 1\n"
              "      | ^\n");
    EXPECT_EQ(render({Severity::warning, {}, "odd"}, sources), "warning: odd\n");
    EXPECT_EQ(render({Severity::error, {}, "bad"}, sources, true), "\x1b[1;31merror:\x1b[0m bad\n");
}

TEST(Render, CutsALongLineAroundTheCaret) {
    Sources sources;
    const std::uint32_t file = sources.add("a", std::string(1'000'000, 'a') + "X" + std::string(1'000'000, 'b'));
    EXPECT_EQ(render({Severity::error, {file, 1'000'000, 1'000'001}, "here"}, sources),
              "a:1:1000001: error: here\n    1 | ..." + std::string(60, 'a') + "X" + std::string(99, 'b') +
                  "...\n      | " + std::string(63, ' ') + "^\n");
}

TEST(Diagnostics, SortsAndDropsRepeats) {
    Diagnostics diagnostics;
    diagnostics.warning({1, 9, 9}, "late");
    EXPECT_FALSE(diagnostics.has_errors());
    diagnostics.error({1, 2, 3}, "early");
    diagnostics.error({1, 2, 3}, "early");
    ASSERT_EQ(diagnostics.sorted().size(), 2U);
    EXPECT_EQ(diagnostics.sorted().front().message, "early");
}

TEST(Diagnostics, CountsThoseOverTheLimitAndKeepsTheErrors) {
    Diagnostics diagnostics;
    for (std::uint32_t i = 0; i < limits::diagnostics; ++i) diagnostics.warning({1, i, i}, "odd");
    EXPECT_EQ(diagnostics.sorted().size(), limits::diagnostics);
    diagnostics.error({2, 0, 0}, "bad");
    const std::vector<Diagnostic> shown = diagnostics.sorted();
    ASSERT_EQ(shown.size(), limits::diagnostics + 1);
    EXPECT_EQ(shown[limits::diagnostics - 1].message, "bad");
    EXPECT_EQ(shown.back().message, "1 more not shown");
}

TEST(Diagnostics, KeepsFewOfVeryManyAndStillHasRoomForErrors) {
    Diagnostics diagnostics;
    for (std::uint32_t i = 0; i < 10 * limits::diagnostics; ++i) diagnostics.warning({1, i, i}, "odd");
    EXPECT_TRUE(diagnostics.is_full(Severity::warning));
    diagnostics.error({2, 0, 0}, "bad");
    EXPECT_TRUE(diagnostics.has_errors());
    EXPECT_EQ(diagnostics.sorted().back().message, "at least 101 more not shown");
}

TEST(DidYouMean, SuggestsOnlyWhatIsClose) {
    const std::vector<std::string> names{"stamina", "Open", "x"};
    EXPECT_EQ(did_you_mean("stamna", names), "did you mean 'stamina'?");
    EXPECT_EQ(did_you_mean("opne", names), "did you mean 'Open'?");
    EXPECT_EQ(did_you_mean("health", names), "");
    EXPECT_EQ(did_you_mean("y", names), "");
}

}  // namespace
}  // namespace cbp
