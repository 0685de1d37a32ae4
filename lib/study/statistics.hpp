// Statistics of a stream of numbers, in bounded memory. All intervals are at 95%.
#pragma once

#include <cstdint>
#include <limits>
#include <unordered_map>
#include <vector>

namespace cbp::study {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double no_value = std::numeric_limits<double>::quiet_NaN();
constexpr double z95 = 1.959963984540054;

// An end of the interval is infinite where there are too few values to tell.
struct Estimate {
    double value = no_value;
    double low = -infinity;
    double high = infinity;
};

// Wilson's score interval.
Estimate rate_estimate(double successes, double trials);

class Moments {
public:
    void add(double value) {
        if (count_++ == 0) origin_ = value;
        sum_ += value;
        shifted_sum_ += value - origin_;
        shifted_squares_ += (value - origin_) * (value - origin_);
    }

    std::uint64_t count() const { return count_; }
    double sum() const { return sum_; }
    // Of a sample: 0 for one value.
    double stddev() const;
    // With Student's interval.
    Estimate mean() const;

private:
    std::uint64_t count_ = 0;
    double sum_ = 0;
    double origin_ = 0;  // squares about a value of the stream lose far fewer digits than those about 0
    double shifted_sum_ = 0;
    double shifted_squares_ = 0;
};

struct Bin {
    double low = 0;
    double high = 0;  // equal to `low` in a histogram with a bin for each value
    std::uint64_t count = 0;
};

// The values of a stream in order.
class Distribution {
public:
    struct Step {
        double value = 0;
        std::uint64_t up_to = 0;  // how many values are no greater
    };

    Distribution(const Moments& moments, std::vector<Step> steps) : moments_(moments), steps_(std::move(steps)) {}

    const Moments& moments() const { return moments_; }
    // Whether every value is 0 or 1.
    bool is_rate() const;
    Estimate mean() const;
    Estimate stddev() const;
    // Interpolated between ranks, with the interval between two order statistics.
    Estimate quantile(double fraction) const;
    std::vector<Bin> histogram(std::size_t most_bins) const;

private:
    double at_rank(double rank) const;  // from 0

    Moments moments_;
    std::vector<Step> steps_;
};

// Counts each distinct value. Past `most_distinct` of them it rounds all to fewer bits, which blurs only quantiles.
class Sample {
public:
    explicit Sample(std::size_t most_distinct) : most_distinct_(most_distinct) {}

    void add(double value);
    Distribution distribution() const;

private:
    std::uint64_t rounded(std::uint64_t bits) const;
    void coarsen();

    std::size_t most_distinct_;
    Moments moments_;
    int dropped_bits_ = 0;
    std::unordered_map<std::uint64_t, std::uint64_t> counts_;
};

}  // namespace cbp::study
