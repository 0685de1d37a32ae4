#include "trace/spool.hpp"

#include "trace/support.hpp"

namespace cbp::trace {
namespace {

constexpr std::uint32_t events = 5000;

std::string text_of(std::uint32_t i) { return "a log " + std::to_string(i); }

// The parameter is the spool's memory. Ids are the even numbers.
class SpoolTest : public testing::TestWithParam<std::size_t> {
protected:
    SpoolTest() {
        for (std::uint32_t i = 1; i <= events; ++i) spool.take({i / 2, text_of(i), {1, i, i + 1}, 2 * i, i});
    }

    Spool spool{GetParam()};
};

TEST_P(SpoolTest, ReadsLikeAFileWithOrigins) {
    Reader reader = spool.read("run");
    for (int pass = 0; pass < 2; ++pass) {
        for (std::uint32_t i = 1; i <= events; ++i) {
            const Entry* entry = reader.next();
            ASSERT_NE(entry, nullptr);
            ASSERT_EQ(entry->line, text_of(i));
            ASSERT_EQ(std::tuple(entry->tick, entry->line_number, entry->rule.begin, entry->id, entry->cause),
                      std::tuple(i / 2, i + 1, i, 2 * i, i));
        }
        EXPECT_EQ(reader.next(), nullptr);
        EXPECT_TRUE(reader.rewind());
    }
}

TEST_P(SpoolTest, FindsEventsByIdAndByLine) {
    for (const std::uint32_t i : {1U, 1234U, events}) {
        EXPECT_EQ(spool.find(2 * i).value().line, text_of(i));
        EXPECT_EQ(spool.find(2 * i).value().tick, i / 2);
        EXPECT_EQ(spool.at_line(i + 1).value().id, 2 * i);
        EXPECT_FALSE(spool.find(2 * i + 1));
    }
    EXPECT_FALSE(spool.find(0));
    EXPECT_FALSE(spool.at_line(1));
    EXPECT_FALSE(spool.at_line(events + 2));
}

INSTANTIATE_TEST_SUITE_P(Memory, SpoolTest, testing::Values(0, 1000, Spool::default_memory_bytes));

}  // namespace
}  // namespace cbp::trace
