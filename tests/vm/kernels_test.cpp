// Every target's kernels against the definitions in program/operations.hpp.
#include "vm/kernels.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "base/random.hpp"
#include "vm/frame.hpp"

namespace cbp::vm {
namespace {

using program::Op;
using program::to_number;
using program::to_word;

constexpr Id room = 320;

class KernelsTest : public testing::TestWithParam<Target> {
protected:
    const Kernels& kernels() const { return GetParam().kernels; }
    std::uint64_t bits() { return random::mix(++state_); }

    std::vector<Word> numbers() {
        constexpr std::array awkward{0.0, -0.0, 0.5, -0.5, 1.0, -1.5, 2.5, 1e308, -1e308, 5e-324, 4503599627370497.0};
        std::vector<Word> column(room);
        for (Word& word : column) {
            word = to_word(bits() % 3 == 0 ? awkward[bits() % awkward.size()] : random::draw(state_) * 200 - 100);
        }
        return column;
    }

    // Of every density, from empty to full.
    std::vector<MaskWord> mask(Id lanes) {
        std::vector<MaskWord> words(mask_words(std::max(lanes, room)));
        const double density = std::pow(random::draw(state_) * 1.1, 4);
        for (Id lane = 0; lane < lanes; ++lane) put_bit(words.data(), lane, random::draw(state_) < density);
        return words;
    }

    Id some_lanes() { return 1 + static_cast<Id>(bits() % 250); }

    static Lanes lanes_of(std::vector<Word>& column, bool uniform = false) {
        static const std::array<Id, room> zeros{};
        static const std::array<Id, room> counting = [] {
            std::array<Id, room> numbers{};
            std::iota(numbers.begin(), numbers.end(), 0);
            return numbers;
        }();
        return {column.data(), uniform ? zeros.data() : counting.data()};
    }

    std::uint64_t state_ = 1;
};

TEST_P(KernelsTest, ArithmeticIsTheDefinitionsInActiveLanesAndLeavesTheRest) {
    for (std::size_t number = 0; number < program::arithmetic_count * 60; ++number) {
        const auto op = static_cast<Op>(number % program::arithmetic_count);
        const Kernels::Arithmetic& kernel = kernels().arithmetic_of(op);
        const Id lanes = some_lanes();
        std::array in{numbers(), numbers(), numbers()};
        const Streams streams{
            Stream{in[0].data(), bits() % 4 == 0}, {in[1].data(), bits() % 2 == 0}, {in[2].data(), bits() % 2 == 0}};
        const std::vector<MaskWord> active = mask(lanes);
        const std::vector<Word> before = numbers();
        std::vector<Word> out = before;
        const auto by_lane = [&](std::size_t which) { return lanes_of(in[which], streams[which].uniform); };
        const bool alarm =
            kernel.whole != nullptr && bits() % 2 == 0
                ? kernel.whole(out.data(), active.data(), true, streams, lanes)
                : kernel.by_lane({lanes_of(out), by_lane(0), by_lane(1), by_lane(2)}, active.data(), mask_words(lanes));

        for (Id lane = 0; lane < room; ++lane) {
            const auto operand = [&](std::size_t which) {
                return to_number(in[which][streams[which].uniform ? 0 : lane]);
            };
            const double expected = is_set(active.data(), lane)
                                        ? program::calculate(op, operand(0), operand(1), operand(2))
                                        : to_number(before[lane]);
            if (std::isfinite(expected)) {
                ASSERT_EQ(to_number(out[lane]), expected) << program::name_of(op) << ", lane " << lane;
            } else {
                ASSERT_TRUE(alarm && !std::isfinite(to_number(out[lane]))) << program::name_of(op);
            }
        }
    }
}

TEST_P(KernelsTest, ComparisonsAreTheDefinitions) {
    for (std::size_t number = 0; number < program::comparison_count; ++number) {
        const auto op = static_cast<Op>(program::arithmetic_count + number);
        const std::array in{numbers(), numbers()};
        std::vector<MaskWord> out(mask_words(room));
        kernels().comparison_of(op).whole(out.data(), {Stream{in[0].data()}, Stream{in[1].data()}}, room);
        for (Id lane = 0; lane < room; ++lane) {
            ASSERT_EQ(is_set(out.data(), lane), program::compare(op, to_number(in[0][lane]), to_number(in[1][lane])))
                << program::name_of(op);
        }
    }
}

TEST_P(KernelsTest, DrawsAdvanceOnlyActiveStreams) {
    for (int round = 0; round < 20; ++round) {
        const Id lanes = some_lanes();
        const std::vector<MaskWord> active = mask(lanes);
        std::vector<Word> expected = numbers();
        std::vector<Word> streams = expected;
        std::vector<Word> out(room);
        std::vector<MaskWord> lucky(mask_words(room));
        const auto check_draws = [&] {
            for_each_lane(active.data(), mask_words(lanes),
                          [&](Id lane) { EXPECT_EQ(to_number(out[lane]), random::draw(expected[lane])); });
        };
        kernels().draw_by_lane(out.data(), lanes_of(streams), active.data(), lanes);
        check_draws();
        ASSERT_EQ(streams, expected);
        if (kernels().draw == nullptr) continue;
        kernels().draw(out.data(), streams.data(), active.data(), lanes);
        check_draws();
        // The last two are the first lane's next number, which is not less than itself, and the one after that.
        for (std::size_t kind = 0; kind < 6; ++kind) {
            const double next = random::number_at(expected[0] + random::increment);
            const double bound = std::array{-1.0, 0.0, 0.5, 1.0, next, std::nextafter(next, 1.0)}[kind];
            const std::vector<Word> bounds(room, to_word(bound));
            kernels().chance(lucky.data(), streams.data(), {bounds.data(), round % 3 != 0}, active.data(), lanes);
            for_each_lane(active.data(), mask_words(lanes), [&](Id lane) {
                EXPECT_EQ(is_set(lucky.data(), lane), random::draw(expected[lane]) < bound);
            });
        }
        ASSERT_EQ(streams, expected);
    }
}

TEST_P(KernelsTest, RangesHoldAtBothEndsOfSixteenBits) {
    std::vector<std::uint16_t> values(room);
    for (const program::Guard guard :
         {program::Guard{0, 0, 1}, {0, 3, 7}, {0, 32'760, 32'770}, {0, 1, 65'000}, {0, 64'999, 65'000}}) {
        for (std::uint16_t& value : values)
            value = static_cast<std::uint16_t>((bits() % 2 == 0 ? guard.low : guard.high) + bits() % 3 - 1);
        std::vector<MaskWord> out(mask_words(room));
        kernels().in_range(out.data(), values.data(), guard.low, guard.high, room);
        for (Id lane = 0; lane < room; ++lane) ASSERT_EQ(is_set(out.data(), lane), guard.admits(values[lane]));
    }
}

TEST_P(KernelsTest, SeveralRangesAreTestedAtOnce) {
    constexpr Id lanes = 4500;
    constexpr std::array<program::Guard, 3> ranges{{{0, 0, 1}, {0, 3, 200}, {0, 254, 255}}};
    std::vector<std::uint16_t> values(std::size_t{mask_words(lanes)} * 64);
    for (std::uint16_t& value : values) value = static_cast<std::uint16_t>(bits() % (bits() % 2 == 0 ? 260 : 65'536));
    std::vector<MaskWord> out(ranges.size() * mask_words(lanes));
    kernels().in_ranges(out.data(), values.data(), ranges, lanes);
    for (std::size_t range = 0; range < ranges.size(); ++range) {
        for (Id lane = 0; lane < lanes; ++lane)
            ASSERT_EQ(is_set(&out[range * mask_words(lanes)], lane), ranges[range].admits(values[lane]));
    }
}

TEST_P(KernelsTest, NarrowCopiesCompareAsTheNumbersDoUntilTheClockIsTooLarge) {
    for (const double clock : {0.0, 1.0, 50.0, 32'768.0, 65'533.0, 65'534.0, 70'000.0}) {
        std::vector<Word> timers = numbers();
        for (Id lane = 0; lane < room; lane += 2)
            timers[lane] = to_word(clock + static_cast<double>(bits() % 9) / 2 - 2);
        std::vector<std::uint16_t> narrow(room);
        kernels().narrow(narrow.data(), timers.data(), room);
        std::vector<std::uint16_t> clocks(room, program::narrow(clock - 1));
        const std::vector<MaskWord> all(mask_words(room), ~MaskWord{0});
        if (clock > 0) kernels().count_up(clocks.data(), all.data(), room);
        std::vector<MaskWord> due(mask_words(room));
        const bool exact = kernels().at_most(due.data(), narrow.data(), clocks.data(), room);
        ASSERT_EQ(exact, clock < program::most_narrow);
        for (Id lane = 0; lane < room; ++lane) {
            ASSERT_EQ(narrow[lane], program::narrow(to_number(timers[lane])));
            ASSERT_TRUE(!exact || is_set(due.data(), lane) == (to_number(timers[lane]) <= clock));
        }
    }
}

TEST_P(KernelsTest, TakesAndListsTheLanesOfAMask) {
    for (int round = 0; round < 40; ++round) {
        const Id lanes = 1 + static_cast<Id>(bits() % 9000);
        const std::vector<MaskWord> condition = mask(lanes);
        const std::vector<MaskWord> before = mask(lanes);
        std::vector<MaskWord> active = before;
        std::vector<MaskWord> taken(active.size());
        const Id count = kernels().take(taken.data(), condition.data(), active.data(), mask_words(lanes), true);
        std::vector<Id> listed(count + 8);
        kernels().list_lanes(listed.data(), taken.data(), mask_words(lanes), count);
        listed.resize(count);

        std::vector<Id> expected;
        for (Id lane = 0; lane < lanes; ++lane) {
            if (is_set(before.data(), lane) && is_set(condition.data(), lane)) expected.push_back(lane);
        }
        ASSERT_EQ(listed, expected);
        kernels().toggle(active.data(), taken.data(), mask_words(lanes));
        ASSERT_EQ(active, before);
    }
}

// The state from which a stream draws these bits next.
std::uint64_t state_before(std::uint64_t bits) {
    bits = (bits ^ bits >> 31 ^ bits >> 62) * 0x319642b2d24d8ec3;
    bits = (bits ^ bits >> 27 ^ bits >> 54) * 0x96de1b173f119089;
    return (bits ^ bits >> 30 ^ bits >> 60) - random::increment;
}

TEST_P(KernelsTest, AChanceIsExactForDrawsNextToItsProbability) {
    if (kernels().chance == nullptr) GTEST_SKIP() << "it draws and compares";
    for (int round = 0; round < 200; ++round) {
        const double probability = random::draw(state_);
        const std::uint64_t edge = static_cast<std::uint64_t>(probability * 0x1p53) << 11;
        std::vector<Word> streams(64);
        MaskWord expected = 0;
        for (Id lane = 0; lane < 64; ++lane) {
            const std::uint64_t drawn = edge ^ (bits() >> (24 + lane % 40));
            Word stream = streams[lane] = state_before(drawn);
            ASSERT_EQ(random::mix(stream + random::increment), drawn);
            put_bit(&expected, lane, random::draw(stream) < probability);
        }
        const Word wanted = to_word(probability);
        const MaskWord all = ~MaskWord{0};
        MaskWord lucky = 0;
        kernels().chance(&lucky, streams.data(), {&wanted, true}, &all, 64);
        EXPECT_EQ(lucky, expected);
    }
}

TEST_P(KernelsTest, ADriftMovesItsLanesUpToItsBoundAndMarksTheLevel) {
    for (int round = 0; round < 200; ++round) {
        const Id lanes = some_lanes();
        const std::array masks{mask(lanes), mask(lanes)};
        constexpr std::array ops{Op::add, Op::add_up_to, Op::subtract_down_to};
        const std::array drifts{Drift{masks[0].data(), ops[round % 3], 2.5, 1},
                                Drift{masks[1].data(), ops[round / 3 % 3], -0.5, -7}};
        std::vector<Word> values = numbers();
        std::vector<Word> expected = values;
        std::vector<MaskWord> reached = mask(lanes);
        kernels().drift(values.data(), drifts, reached.data(), 1, lanes);
        for (Id lane = 0; lane < lanes; ++lane) {
            for (const Drift& drift : drifts) {
                if (is_set(drift.lanes, lane)) expected[lane] = to_word(drift.moved(to_number(expected[lane])));
            }
            EXPECT_EQ(is_set(reached.data(), lane), to_number(expected[lane]) >= 1);
        }
        EXPECT_EQ(values, expected);
    }
}

INSTANTIATE_TEST_SUITE_P(EveryTarget, KernelsTest, testing::ValuesIn(targets().begin(), targets().end()),
                         [](const testing::TestParamInfo<Target>& target) { return std::string(target.param.name); });

}  // namespace
}  // namespace cbp::vm
