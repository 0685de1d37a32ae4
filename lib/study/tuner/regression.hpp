// Gaussian process regression: from noisy readings of a function at some places, what it is likely to be at others.
//
// The function is a plane, plus a smooth bend, plus a roughness of each place's own. How much there is of each, and
// how fast the function changes with each feature, are fitted to the readings, which should be of about size 1.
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
};

class Regression {
public:
    // The fit goes on from the last one, so the readings should be much the same.
    void fit(std::vector<Reading> readings);
    Belief predict(std::span<const double> features) const;

private:
    // The logarithms that are fitted; those of the features' rates of change follow.
    enum Parameter : std::size_t { bend, plane, roughness, shared_odds, first_rate };
    struct Terms;

    Terms terms(std::span<const double> a, std::span<const double> b) const;
    double shared_error(std::size_t a, std::size_t b) const;
    void solve();
    std::vector<double> gradient() const;

    std::vector<Reading> readings_;
    std::vector<double> logs_, parameters_;
    std::vector<double> precision_;  // the inverse of the readings' covariance
    std::vector<double> weights_;    // that times their values
};

}  // namespace cbp::study
