#include "study/tuner/goal_model.hpp"

#include <algorithm>
#include <cmath>

namespace cbp::study {
namespace {

constexpr double open_margin = 0.03;     // the tolerance of a target with an open end, as a part of its bound
constexpr double rate_margin = 0.02;     // and that of a rate
constexpr double rarest = 1e-4;          // the least rate that has log-odds
constexpr double fineness = 0.15;        // of the tolerance: less than this is not worth knowing
constexpr double borrowed_runs = 4;      // the weight of all candidates' spread in that of each
constexpr double borrowed_hits = 2;      // the weight of the expected rate in that of each
constexpr double enough_for_ranks = 40;  // runs, for a quantile's own interval to give its error

double log_odds(double rate) {
    const double bounded = std::clamp(rate, rarest, 1 - rarest);
    return maths::log(bounded / (1 - bounded));
}

double square(double number) { return number * number; }

}  // namespace

double softplus(double x) {
    const double small = maths::exp(-std::abs(x));
    return std::max(x, 0.0) + (small < 1e-8 ? small : maths::log(1 + small));
}

Measurement measure(const Goal& goal, const Distribution& values, std::uint64_t runs) {
    const Estimate estimate = goal.judge(values).estimate;
    const auto counted = static_cast<double>(values.moments().count());
    double spread = values.moments().stddev();
    if (goal.statistic != Goal::Statistic::mean) {
        // With few runs, as for a normal distribution.
        const double width = estimate.high - estimate.low;
        spread = counted >= enough_for_ranks && std::isfinite(width)
                     ? width / (2 * z95) * std::sqrt(counted)
                     : spread * (1.25 + 4 * square(goal.fraction - 0.5));
    }
    return {estimate.value, spread, counted, static_cast<double>(runs),
            goal.statistic == Goal::Statistic::mean && values.is_rate()};
}

void GoalModel::add(std::vector<double> features, std::size_t round, const Measurement& measurement) {
    if (!std::isfinite(measurement.value) || !std::isfinite(square(measurement.spread))) return;
    is_rate_ = is_rate_ && measurement.is_rate && low_ < 1 && high_ > 0;
    entries_.push_back({std::move(features), round, measurement});
}

void GoalModel::choose_scale() {
    Moments values;
    for (const Entry& entry : entries_) values.add(entry.measurement.value);
    const double variety = values.stddev() > 0 ? values.stddev() : 1;
    const bool closed = low_ > -infinity && high_ < infinity;
    centre_ = closed ? (low_ + high_) / 2 : low_ > -infinity ? low_ : high_ < infinity ? high_ : values.mean().value;
    tolerance_ = closed ? (high_ - low_) / 2 : open_margin * std::abs(centre_);
    if (is_rate_ && !closed) tolerance_ = std::min({rate_margin, centre_ / 4, (1 - centre_) / 4});
    if (tolerance_ <= 0) {
        // The target gives no scale, so take one at which every other value that was seen is a clear miss.
        tolerance_ = open_margin * variety;
        for (const Entry& entry : entries_) {
            const double away = std::abs(entry.measurement.value - centre_);
            if (away > 0) tolerance_ = std::min(tolerance_, away / 3);
        }
    }
    reach_ = has_bounds() ? std::max(std::abs(centre_) / 2, 8 * tolerance_) : 2 * variety;
}

double GoalModel::warp(double value) const {
    if (std::isinf(value)) return value;
    if (is_rate_) return log_odds(value);
    const double away = std::abs(value - centre_) / reach_;
    return std::copysign(maths::log(away + std::sqrt(1 + away * away)), value - centre_);
}

double GoalModel::unwarp(double warped) const {
    const double grown = maths::exp(warped);
    return is_rate_ ? 1 - 1 / (1 + grown) : centre_ + reach_ * (grown - 1 / grown) / 2;
}

Reading GoalModel::rate_reading(const Entry& entry) const {
    const auto& [features, round, one] = entry;
    if (!method_.pools_rates || !has_fitted_rate_) {
        // Half a run of each kind keeps the odds finite.
        const double hits = one.value * one.counted + 0.5;
        const double misses = one.counted + 1 - hits;
        return {features, maths::log(hits / misses), std::sqrt(1 / hits + 1 / misses), round};
    }
    // Those halves would add up: no hit in 12 runs reads as 4%, however often it is seen. So the odds are taken along
    // their tangent at a rate between the one that was seen and the one that the last fit expects.
    const double least = std::min(0.5 / (one.counted + 1), std::max(rarest, std::min(centre_, 1 - centre_) / 2));
    const double expected = std::clamp(estimate(predict(features)).value, least, 1 - least);
    const double weight = borrowed_hits / std::min(expected, 1 - expected);
    const double rate = (one.value * one.counted + expected * weight) / (one.counted + weight);
    const double slope = 1 / (rate * (1 - rate));
    return {features, log_odds(rate) + (one.value - rate) * slope, std::sqrt(slope / one.counted), round};
}

std::vector<Reading> GoalModel::warped_readings() {
    const auto warped_variance = [&](const Measurement& one) {
        return square(one.spread) / (square(reach_) + square(one.value - centre_));
    };
    // Most runs are made near the answer, so these tell what it is like there.
    double pooled = 0, counted = 0, runs = 0;
    for (const auto& [features, round, one] : entries_) {
        pooled += warped_variance(one) * one.counted;
        counted += one.counted;
        runs += one.runs;
    }
    pooled /= counted;
    const double rate = std::clamp(centre_, rate_margin, 1 - rate_margin);
    variance_of_a_run_ = (is_rate_ ? 1 / (rate * (1 - rate)) : pooled) * runs / counted;

    std::vector<Reading> readings;
    for (const Entry& entry : entries_) {
        const auto& [features, round, one] = entry;
        if (is_rate_) {
            readings.push_back(rate_reading(entry));
        } else {
            const double variance =
                (warped_variance(one) * (one.counted - 1) + pooled * borrowed_runs) / (one.counted - 1 + borrowed_runs);
            readings.push_back({features, warp(one.value), std::sqrt(variance / one.counted), round});
        }
    }
    return readings;
}

void GoalModel::fit() {
    if (entries_.empty()) return;
    choose_scale();
    std::vector<Reading> readings = warped_readings();
    Moments values;
    for (const Reading& reading : readings) values.add(reading.value);
    const double slack = (warp(centre_ + tolerance_) - warp(centre_ - tolerance_)) / 2;
    origin_ = values.mean().value;
    // Where all readings are alike and far from the target, the function must still be thought able to get there.
    const double way_to_go = std::max({0.0, warp(low_) - origin_, origin_ - warp(high_)});
    unit_ = std::max({values.stddev(), way_to_go / 2, slack, 1e-9});
    for (Reading& reading : readings) {
        reading.value = (reading.value - origin_) / unit_;
        reading.error /= unit_;
    }
    slack_ = slack / unit_;
    regression_.fit(std::move(readings), method_.expected_step * slack_);
    has_fitted_rate_ = is_rate_;

    variance_of_a_run_ /= square(unit_);
    const double to_confirm = z_confirming * std::sqrt(variance_of_a_run_ / method_.patience);
    room_ = std::clamp(to_confirm / slack_, method_.least_room, method_.most_room);
    // A target of one value is met by whatever is as good as exact.
    const double kept_free = low_ == high_ ? -slack_ : room_ * slack_;
    aim_low_ = is_rate_ && low_ <= 0 ? -infinity : scaled(low_) + kept_free;
    aim_high_ = is_rate_ && high_ >= 1 ? infinity : scaled(high_) - kept_free;
}

Estimate GoalModel::estimate(Belief belief) const {
    if (entries_.empty()) return {};
    const auto at = [&](double deviations) {
        return unwarp(origin_ + unit_ * (belief.mean + deviations * belief.deviation));
    };
    return {at(0), at(-z95), at(z95)};
}

double GoalModel::log_chance(Belief belief) const {
    if (!has_bounds()) return 0;
    if (entries_.empty()) return maths::log(rarest);
    const double steepness = logistic_steepness / std::sqrt(square(belief.deviation) + square(fineness * slack_));
    // The difference of two logistic curves, as a product that keeps its digits in the tails.
    const double between = std::max(1 - maths::exp((aim_low_ - aim_high_) * steepness), square(rarest));
    // Between two steps the mean passes through values that the goal never takes.
    const double illusion = std::max(1.0, 2 * belief.untried_steps / square(slack_));
    return maths::log(between / illusion) - softplus((aim_low_ - belief.mean) * steepness) -
           softplus((belief.mean - aim_high_) * steepness);
}

double GoalModel::miss(Belief belief) const {
    return std::max(0.0, std::max(aim_low_ - belief.mean, belief.mean - aim_high_) - room_ * slack_);
}

bool GoalModel::is_sharp(Belief belief) const {
    return !has_bounds() || (!entries_.empty() && belief.deviation < fineness * slack_);
}

double GoalModel::worth(Belief belief) const { return variance_of_a_run_ / square(belief.deviation); }

double GoalModel::runs_to_sharpen(Belief belief) const {
    const double known = 1 / square(belief.deviation);
    if (method_.paces_rounds && belief.deviation < fineness * slack_) return 0;
    if (!has_bounds()) return variance_of_a_run_ * known;
    // Far from the ends of the target, on either side, a rough idea is enough.
    const double to_an_end = std::min(std::abs(belief.mean - aim_low_), std::abs(belief.mean - aim_high_));
    if (belief.deviation < to_an_end / 2) return 0;
    const double wanted = 1 / square((std::max(to_an_end, slack_ * (1 - room_)) / method_.sharpness));
    return variance_of_a_run_ * std::clamp(wanted - known, known / method_.finest_round, known);
}

}  // namespace cbp::study
