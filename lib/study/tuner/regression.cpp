#include "study/tuner/regression.hpp"

// Sums must be taken in the same order on every CPU. So are those of LDLT and of solving for one vector; Eigen's
// matrix products, which are blocked by the size of the cache, are not.
#define EIGEN_DONT_VECTORIZE
#include <Eigen/Cholesky>
#include <algorithm>
#include <array>
#include <cmath>

#include "base/maths.hpp"

namespace cbp::study {
namespace {

constexpr double level_variance = 1;  // of the function's mean
constexpr double jitter = 1e-8;       // keeps exact readings of one place from making the covariance singular
constexpr int fitting_passes = 12;

}  // namespace

struct Regression::Prior {
    double mean;
    double deviation;
};

// Of a parameter's logarithm. With more features, each is expected to matter less.
Regression::Prior Regression::prior_of(std::size_t parameter) const {
    constexpr std::array<Prior, first_rate> fixed{{{-0.7, 1.2}, {-0.7, 1.2}, {-12, 3}, {-1, 1}}};
    const auto features = static_cast<double>(first_step_ - first_rate);
    if (parameter < first_rate) return fixed[parameter];
    if (parameter < first_step_) return {maths::log(8 / features), 1.6};
    return {maths::log(expected_step_ * expected_step_ / features), 3};
}

// The parts of the covariance of two places.
struct Regression::Terms {
    double bend = 0;
    double plane = 0;
    double roughness = 0;
    double closeness = 0;
    double steps = 0;

    double sum() const { return level_variance + bend + plane + roughness + steps; }
};

// The bend is a rational quadratic, which mixes many scales and needs no transcendental function.
Regression::Terms Regression::terms(std::span<const double> a, std::span<const double> b) const {
    double squared_distance = 0;
    double product = 0;
    for (std::size_t at = 0; at < a.size(); ++at) {
        squared_distance += parameters_[first_rate + at] * (a[at] - b[at]) * (a[at] - b[at]);
        product += parameters_[first_rate + at] * a[at] * b[at];
    }
    double steps = 0;
    for (std::size_t at = 0; first_step_ + at < parameters_.size(); ++at)
        steps += a[at] == b[at] ? parameters_[first_step_ + at] : 0;
    const double closeness = 1 / (1 + squared_distance / 2);
    return {parameters_[bend] * closeness, parameters_[plane] * product,
            squared_distance == 0 ? parameters_[roughness] : 0, closeness, steps};
}

double Regression::shared_error(std::size_t a, std::size_t b) const {
    if (a == b || readings_[a].round != readings_[b].round) return 0;
    return parameters_[shared_odds] / (1 + parameters_[shared_odds]) * readings_[a].error * readings_[b].error;
}

void Regression::solve() {
    parameters_.resize(logs_.size());
    std::ranges::transform(logs_, parameters_.begin(), maths::exp);
    const auto count = static_cast<Eigen::Index>(readings_.size());
    Eigen::MatrixXd covariance = Eigen::MatrixXd::Zero(count, count);
    Eigen::VectorXd values(count);
    for (Eigen::Index a = 0; a < count; ++a) {
        for (Eigen::Index b = 0; b <= a; ++b)
            covariance(a, b) = terms(readings_[a].features, readings_[b].features).sum() + shared_error(a, b);
        covariance(a, a) += readings_[a].error * readings_[a].error + jitter;
        values(a) = readings_[a].value;
    }
    const Eigen::LDLT<Eigen::MatrixXd> factors(covariance);
    const auto append_solution = [&](const Eigen::VectorXd& right, std::vector<double>& out) {
        const Eigen::VectorXd solution = factors.solve(right);
        out.insert(out.end(), solution.data(), solution.data() + count);
    };
    weights_.clear();
    precision_.clear();
    append_solution(values, weights_);
    for (Eigen::Index column = 0; column < count; ++column)
        append_solution(Eigen::VectorXd::Unit(count, column), precision_);
}

// Of the logarithm of the posterior, by logs_.
std::vector<double> Regression::gradient() const {
    const std::size_t features = first_step_ - first_rate;
    std::vector<double> gradient;
    for (std::size_t at = 0; at < logs_.size(); ++at) {
        const Prior prior = prior_of(at);
        gradient.push_back((prior.mean - logs_[at]) / (prior.deviation * prior.deviation));
    }
    for (std::size_t a = 0; a < readings_.size(); ++a) {
        for (std::size_t b = 0; b <= a; ++b) {
            const std::vector<double>&x = readings_[a].features, &y = readings_[b].features;
            const double weight =
                (weights_[a] * weights_[b] - precision_[a * readings_.size() + b]) * (a == b ? 0.5 : 1);
            const Terms parts = terms(x, y);
            gradient[bend] += weight * parts.bend;
            gradient[plane] += weight * parts.plane;
            gradient[roughness] += weight * parts.roughness;
            gradient[shared_odds] += weight * shared_error(a, b) / (1 + parameters_[shared_odds]);
            for (std::size_t at = 0; at < features; ++at) {
                const double by_rate = parameters_[plane] * x[at] * y[at] -
                                       parts.bend * parts.closeness * (x[at] - y[at]) * (x[at] - y[at]) / 2;
                gradient[first_rate + at] += weight * by_rate * parameters_[first_rate + at];
            }
            for (std::size_t at = 0; first_step_ + at < logs_.size(); ++at) {
                if (x[at] == y[at]) gradient[first_step_ + at] += weight * parameters_[first_step_ + at];
            }
        }
    }
    return gradient;
}

// Resilient propagation: each parameter has its own stride, which grows while its gradient keeps its sign.
void Regression::fit(std::vector<Reading> readings, double step) {
    readings_ = std::move(readings);
    if (readings_.empty()) return;
    const std::size_t features = readings_.front().features.size();
    first_step_ = first_rate + features;
    expected_step_ = step;
    while (logs_.size() < first_step_ + (step > 0 ? features : 0)) logs_.push_back(prior_of(logs_.size()).mean);
    std::vector<double> strides(logs_.size(), 0.2);
    std::vector<double> before(logs_.size());
    solve();
    for (int pass = 0; pass < fitting_passes; ++pass) {
        const std::vector<double> slopes = gradient();
        for (std::size_t at = 0; at < logs_.size(); ++at) {
            strides[at] *= slopes[at] * before[at] < 0 ? 0.5 : 1.2;
            logs_[at] = std::clamp(logs_[at] + (slopes[at] > 0 ? strides[at] : -strides[at]), -16.0, 9.0);
        }
        before = slopes;
        solve();
    }
}

Belief Regression::predict(std::span<const double> features) const {
    if (readings_.empty()) return {};
    const std::size_t count = readings_.size();
    std::vector<double> covariances(count);
    double mean = 0;
    double variance = terms(features, features).sum();
    for (std::size_t a = 0; a < count; ++a) {
        covariances[a] = terms(features, readings_[a].features).sum();
        mean += covariances[a] * weights_[a];
        const double* row = &precision_[a * count];
        double earlier = 0;
        for (std::size_t b = 0; b < a; ++b) earlier += row[b] * covariances[b];
        variance -= covariances[a] * (2 * earlier + row[a] * covariances[a]);
    }
    double untried_steps = 0;
    for (std::size_t at = 0; first_step_ + at < parameters_.size(); ++at) {
        const auto has_it = [&](const Reading& reading) { return reading.features[at] == features[at]; };
        if (std::ranges::none_of(readings_, has_it)) untried_steps += parameters_[first_step_ + at];
    }
    return {mean, std::sqrt(std::max(variance, jitter)), untried_steps};
}

}  // namespace cbp::study
