#include "trace/pattern.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace cbp::trace {
namespace {

bool matches_by_backtracking(std::string_view pattern, std::string_view line) {
    if (pattern.empty()) return line.empty();
    if (pattern[0] == '*' && matches_by_backtracking(pattern.substr(1), line)) return true;
    if (line.empty() || (pattern[0] != '*' && pattern[0] != line[0])) return false;
    return matches_by_backtracking(pattern.substr(pattern[0] == '*' ? 0 : 1), line.substr(1));
}

std::vector<std::string> all_words(std::string_view letters, std::size_t longest) {
    std::vector<std::string> words{""};
    for (std::size_t i = 0; words[i].size() < longest; ++i) {
        for (const char letter : letters) words.push_back(words[i] + letter);
    }
    return words;
}

TEST(Pattern, MatchesWholeLines) {
    EXPECT_TRUE(Pattern("boss state patrol * -> chase").matches("boss state patrol walk -> chase"));
    EXPECT_FALSE(Pattern("boss command Hit").matches("boss command Hit(10)"));
    EXPECT_FALSE(Pattern("b?ss [a-z]*").matches("boss destroy"));
}

TEST(Pattern, AgreesWithBacktrackingOnAllShortCases) {
    const std::vector<std::string> lines = all_words("ab", 6);
    for (const std::string& text : all_words("ab*", 5)) {
        for (const std::string& line : lines) {
            ASSERT_EQ(Pattern(text).matches(line), matches_by_backtracking(text, line)) << text << " on " << line;
        }
    }
}

TEST(Pattern, ManyStarsTakeNoTime) {
    std::string text;
    for (int i = 0; i < 1000; ++i) text += "*a";
    EXPECT_FALSE(Pattern(text + "*b").matches(std::string(100'000, 'a')));
}

}  // namespace
}  // namespace cbp::trace
