#include "study/statistics.hpp"

#include <gmock/gmock.h>

#include <array>
#include <cmath>

#include "base/random.hpp"

namespace cbp::study {
namespace {

Distribution distribution_of(std::initializer_list<double> values) {
    Sample sample(100);
    for (const double value : values) sample.add(value);
    return sample.distribution();
}

TEST(Statistics, RatesHaveWilsonsInterval) {
    const Estimate rate = distribution_of({1, 0, 0, 0, 0, 0, 0, 0, 0, 0}).mean();
    EXPECT_NEAR(rate.low, 0.01788, 1e-5);
    EXPECT_NEAR(rate.high, 0.40415, 1e-5);
}

TEST(Statistics, ALargeOffsetCostsNoDigits) {
    const Distribution values = distribution_of({1e12 + 1, 1e12 + 2, 1e12 + 3});
    EXPECT_EQ(values.stddev().value, 1);
    EXPECT_NEAR(values.mean().high - 1e12, 4.4841, 1e-3);
}

TEST(Statistics, TooFewValuesGiveNoInterval) {
    EXPECT_EQ(distribution_of({5}).mean().high, infinity);
    EXPECT_EQ(distribution_of({5, 6, 7}).quantile(0.5).low, -infinity);
    EXPECT_TRUE(std::isnan(distribution_of({}).quantile(0.5).value));
}

TEST(Statistics, IntervalsHoldTheTruthAboutNineteenTimesInTwenty) {
    constexpr int samples = 500;
    std::uint64_t stream = 1;
    std::array<int, 4> held{};
    for (int repeat = 0; repeat < samples; ++repeat) {
        Sample sample(1000);
        for (int draw = 0; draw < 100; ++draw) sample.add(random::draw(stream));
        const Distribution values = sample.distribution();
        const auto holds = [](Estimate estimate, double truth) {
            return estimate.low <= truth && truth <= estimate.high;
        };
        held[0] += holds(values.mean(), 0.5);
        held[1] += holds(values.quantile(0.5), 0.5);
        held[2] += holds(values.quantile(0.9), 0.9);
        held[3] += holds(values.stddev(), std::sqrt(1.0 / 12));
    }
    EXPECT_THAT(held, testing::Each(testing::AllOf(testing::Ge(samples * 0.925), testing::Le(samples * 0.99))));
}

TEST(Statistics, PastItsLimitASampleBlursOnlyQuantiles) {
    Sample sample(1000);
    for (int value = 1; value <= 20'001; ++value) sample.add(value);
    const Distribution values = sample.distribution();
    EXPECT_EQ(values.mean().value, 10'001);
    EXPECT_NEAR(values.quantile(0.5).value, 10'001, 200);
    std::uint64_t counted = 0;
    for (const Bin& bin : values.histogram(24)) counted += bin.count;
    EXPECT_EQ(counted, 20'001U);
}

}  // namespace
}  // namespace cbp::study
