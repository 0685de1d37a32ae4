#include "study/statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "program/value.hpp"

namespace cbp::study {
namespace {

constexpr int mantissa_bits = 52;

// The 97.5th percentile of Student's t: a table, and beyond it Fisher's series, which is then good to 4 decimals.
double t95(std::uint64_t freedom) {
    constexpr std::array table{12.706205, 4.302653, 3.182446, 2.776445, 2.570582,
                               2.446912,  2.364624, 2.306004, 2.262157, 2.228139};
    if (freedom <= table.size()) return table[freedom - 1];
    const double step = 1 / static_cast<double>(freedom);
    return z95 + step * (2.372271 + step * (2.822499 + step * (2.555850 + step * 1.589534)));
}

}  // namespace

Estimate rate_estimate(double successes, double trials) {
    const double weight = trials + z95 * z95;
    const double centre = (successes + z95 * z95 / 2) / weight;
    const double reach = z95 * std::sqrt(successes * (trials - successes) / trials + z95 * z95 / 4) / weight;
    return {successes / trials, successes == 0 ? 0 : centre - reach, successes == trials ? 1 : centre + reach};
}

double Moments::stddev() const {
    if (count_ < 2) return count_ == 0 ? no_value : 0;
    const auto count = static_cast<double>(count_);
    return std::sqrt(std::max(0.0, (shifted_squares_ - shifted_sum_ * shifted_sum_ / count) / (count - 1)));
}

Estimate Moments::mean() const {
    if (count_ == 0) return {};
    const auto count = static_cast<double>(count_);
    const double mean = shifted_squares_ == 0 ? origin_ : sum_ / count;
    const double reach = count_ == 1 ? infinity : t95(count_ - 1) * stddev() / std::sqrt(count);
    return {mean, mean - reach, mean + reach};
}

bool Distribution::is_rate() const {
    return !steps_.empty() && std::ranges::all_of(steps_, [](Step step) { return step.value == 0 || step.value == 1; });
}

Estimate Distribution::mean() const {
    return is_rate() ? rate_estimate(moments_.sum(), static_cast<double>(moments_.count())) : moments_.mean();
}

// The fourth moment gives the variance of the variance, whatever the shape of the distribution.
Estimate Distribution::stddev() const {
    const double stddev = moments_.stddev();
    if (moments_.count() < 2) return {stddev};
    const auto count = static_cast<double>(moments_.count());
    const double mean = moments_.mean().value;
    double fourth = 0;
    std::uint64_t before = 0;
    for (const auto& [value, up_to] : steps_) {
        const double square = (value - mean) * (value - mean);
        fourth += square * square * static_cast<double>(up_to - before) / count;
        before = up_to;
    }
    const double variance = stddev * stddev;
    const double excess = std::max(0.0, fourth - variance * variance * (count - 3) / (count - 1));
    const double reach = t95(moments_.count() - 1) * std::sqrt(excess / count);
    return {stddev, std::sqrt(std::max(0.0, variance - reach)), std::sqrt(variance + reach)};
}

double Distribution::at_rank(double rank) const {
    if (rank < 0) return -infinity;
    const auto found = std::ranges::upper_bound(steps_, static_cast<std::uint64_t>(rank), {}, &Step::up_to);
    return found == steps_.end() ? infinity : found->value;
}

Estimate Distribution::quantile(double fraction) const {
    if (steps_.empty()) return {};
    const auto count = static_cast<double>(moments_.count());
    const double rank = (count - 1) * fraction;
    const double below = at_rank(std::floor(rank));
    const double value = below + (at_rank(std::ceil(rank)) - below) * (rank - std::floor(rank));
    const double reach = z95 * std::sqrt(count * fraction * (1 - fraction));
    return {value, at_rank(std::floor(count * fraction - reach + 0.5) - 1),
            at_rank(std::ceil(count * fraction + reach - 0.5))};
}

std::vector<Bin> Distribution::histogram(std::size_t most_bins) const {
    std::vector<Bin> bins;
    const bool bin_for_each = steps_.size() <= most_bins;
    if (!bin_for_each) {
        const auto edge = [&](std::size_t bin) {
            const double part = static_cast<double>(bin) / static_cast<double>(most_bins);
            return steps_.front().value * (1 - part) + steps_.back().value * part;
        };
        for (std::size_t bin = 0; bin < most_bins; ++bin) bins.push_back({edge(bin), edge(bin + 1)});
    }
    std::uint64_t before = 0;
    std::size_t bin = 0;
    for (const auto& [value, up_to] : steps_) {
        if (bin_for_each) bins.push_back({value, value});
        while (bin + 1 < bins.size() && value >= bins[bin + 1].low) ++bin;
        bins[bin].count += up_to - before;
        before = up_to;
    }
    return bins;
}

std::uint64_t Sample::rounded(std::uint64_t bits) const { return bits >> dropped_bits_ << dropped_bits_; }

void Sample::add(double value) {
    moments_.add(value);
    ++counts_[rounded(program::to_word(value + 0.0))];
    while (counts_.size() > most_distinct_ && dropped_bits_ < mantissa_bits) coarsen();
}

void Sample::coarsen() {
    constexpr int first_drop = 28;  // what is left is a float's precision
    dropped_bits_ = std::max(first_drop, dropped_bits_ + 2);
    std::unordered_map<std::uint64_t, std::uint64_t> coarser;
    for (auto entry = counts_.begin(); entry != counts_.end(); entry = counts_.erase(entry))
        coarser[rounded(entry->first)] += entry->second;
    counts_ = std::move(coarser);
}

Distribution Sample::distribution() const {
    std::vector<Distribution::Step> steps;
    steps.reserve(counts_.size());
    for (const auto& [bits, count] : counts_) steps.push_back({program::to_number(bits), count});
    std::ranges::sort(steps, {}, &Distribution::Step::value);
    for (std::size_t step = 1; step < steps.size(); ++step) steps[step].up_to += steps[step - 1].up_to;
    return {moments_, std::move(steps)};
}

}  // namespace cbp::study
