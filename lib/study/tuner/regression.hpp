// Gaussian process regression: from noisy readings of a function at some places, what it is likely to be at others.
//
// The function is a plane, plus a smooth bend, plus a roughness of each place's own, plus steps: an offset for each
// value of each feature. How much there is of each, and how fast the function changes with each feature, are fitted to
// the readings, which should be of about size 1.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace cbp::study {

struct Reading {
    std::vector<double> features;
    double value = 0;
    double error = 0;       // its standard error
    std::size_t round = 0;  // readings of one round share their seeds, and so a part of their errors
};

struct Belief {
    double mean = 0;
    double deviation = 1;
    double untried_steps = 0;  // the part of its variance that is from values which no reading has had
};

class Regression {
public:
    // The fit goes on from the last one, so the readings should be much the same.
    // `step` is the size of all steps together that is expected until the readings show another; 0 rules them out.
    void fit(std::vector<Reading> readings, double step);
    Belief predict(std::span<const double> features) const;

private:
    // The logarithms that are fitted; those of the features' rates of change follow, and then those of their steps.
    enum Parameter : std::size_t { bend, plane, roughness, shared_odds, first_rate };
    struct Prior;
    struct Terms;

    Prior prior_of(std::size_t parameter) const;
    Terms terms(std::span<const double> a, std::span<const double> b) const;
    double shared_error(std::size_t a, std::size_t b) const;
    void solve();
    std::vector<double> gradient() const;

    std::vector<Reading> readings_;
    std::size_t first_step_ = first_rate;
    double expected_step_ = 0;
    std::vector<double> logs_, parameters_;
    std::vector<double> precision_;  // the inverse of the readings' covariance
    std::vector<double> weights_;    // that times their values
};

}  // namespace cbp::study
