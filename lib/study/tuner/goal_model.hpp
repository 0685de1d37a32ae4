// What the runs so far say of one goal, anywhere in the space.
//
// It works on a scale on which the statistic is nearer to linear in the params: log-odds for a rate, and otherwise
// one that is linear about the target and logarithmic far from it, so that wild candidates do not rule the fit.
#pragma once

#include "study/goals.hpp"
#include "study/tuner/method.hpp"
#include "study/tuner/regression.hpp"

namespace cbp::study {

// A goal's statistic over some runs of one candidate.
struct Measurement {
    double value = no_value;
    double spread = 0;   // its standard error, times the root of `counted`
    double counted = 0;  // the runs that gave a value
    double runs = 0;
    bool is_rate = false;
};

Measurement measure(const Goal& goal, const Distribution& values, std::uint64_t runs);

class GoalModel {
public:
    // The values from `low` to `high` meet it. `direction` is -1 to minimize, 1 to maximize.
    GoalModel(const Method& method, double low, double high, int direction)
        : method_(method), low_(low), high_(high), direction_(direction) {}

    void add(std::vector<double> features, std::size_t round, const Measurement& measurement);
    void fit();
    Belief predict(std::span<const double> features) const { return regression_.predict(features); }

    bool has_bounds() const { return low_ > -infinity || high_ < infinity; }
    int direction() const { return direction_; }
    // In the statistic's own units: half the width of the target, or for one with an open end a small margin.
    double tolerance() const { return tolerance_; }
    Estimate estimate(Belief belief) const;

    // The logarithm of the chance that the goal is met, with enough room for runs to confirm it.
    double log_chance(Belief belief) const;
    // How far the mean is outside the target.
    double miss(Belief belief) const;
    // Whether more runs would tell little more.
    bool is_sharp(Belief belief) const;
    // The runs at one place that would tell as much.
    double worth(Belief belief) const;
    // The runs to make next at such a place: as many as tell more than is known, and no more than it takes.
    double runs_to_sharpen(Belief belief) const;

private:
    struct Entry {
        std::vector<double> features;
        std::size_t round = 0;
        Measurement measurement;
    };

    void choose_scale();
    double warp(double value) const;
    double unwarp(double warped) const;
    Reading rate_reading(const Entry& entry) const;
    std::vector<Reading> warped_readings();
    double scaled(double value) const { return (warp(value) - origin_) / unit_; }

    Method method_;
    double low_, high_;
    int direction_;
    std::vector<Entry> entries_;
    Regression regression_;

    bool is_rate_ = true;
    bool has_fitted_rate_ = false;
    double tolerance_ = 1;
    double room_ = 0;    // the part of it that is kept free at each end of the target
    double centre_ = 0;  // of the linear part
    double reach_ = 1;
    double origin_ = 0;  // of the readings, on the warped scale
    double unit_ = 1;
    // These are on the scale of beliefs.
    double aim_low_ = -infinity, aim_high_ = infinity;
    double slack_ = 1;  // the tolerance
    double variance_of_a_run_ = 0;
};

// A confirmation may stop at any of several looks, so it stops only on a 99% interval.
constexpr double z_confirming = 2.576;

// log(1 + e^x)
double softplus(double x);
// The logistic curve of this steepness is close to the normal distribution, with tails that forgive a poor fit.
constexpr double logistic_steepness = 1.7;

}  // namespace cbp::study
