#include "view/text.hpp"

#include <gmock/gmock.h>

#include "view/play/keys.hpp"

namespace cbp::view {
namespace {

using testing::ElementsAre;

TEST(Text, IsCutBetweenCharactersByItsWidth) {
    EXPECT_EQ(clipped("café", 4), "café");
    EXPECT_EQ(clipped("cafés", 4), "caf…");
    EXPECT_EQ(clipped("日本語", 5), "日本…");
    EXPECT_EQ(clipped("abc", 0), "");
}

TEST(Text, IsNotReadPastItsEndIfItIsNotUtf8) {
    EXPECT_EQ(columns_of("\xf0xyz"), 4U);
    EXPECT_EQ(printable(std::string_view("a\xf0\x9f\x98\x80").substr(0, 2)), "a\xf0");
}

TEST(Text, WrapsAtSpacesAndClipsItsLastLine) {
    EXPECT_THAT(wrapped("one two three four", 7, 2), ElementsAre("one two", "three …"));
    EXPECT_THAT(wrapped("abcdefgh", 3, 5), ElementsAre("abc", "def", "gh"));
    EXPECT_THAT(wrapped("日本", 1, 5), ElementsAre("…"));
}

TEST(Text, LosesItsControlCharacters) {
    EXPECT_EQ(printable("a\x1b[2J\xc2\x9b\nb"), "a [2J  b");
    EXPECT_EQ(xml_text("<a href=\"x\">&\x01"), "&lt;a href=&quot;x&quot;&gt;&amp; ");
}

TEST(Keys, AreNamedAsScenariosNameThem) {
    std::string bytes = "W 7\r\x1b[A\x1bOB\x1b[1;5C\x1b[15~é\x1b";
    EXPECT_THAT(take_keys(bytes), ElementsAre("w", "space", "7", "enter", "up", "down", "escape"));
    EXPECT_EQ(bytes, "");
}

TEST(Keys, WaitForTheRestOfASequence) {
    std::string bytes = "a\x1b[";
    EXPECT_THAT(take_keys(bytes), ElementsAre("a"));
    EXPECT_THAT(take_keys(bytes += 'D'), ElementsAre("left"));
}

}  // namespace
}  // namespace cbp::view
