#include "study/tuner/space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.hpp"
#include "study/limits.hpp"
#include "study/settings.hpp"

namespace cbp::study {
namespace {

constexpr double logarithmic_ratio = 30;    // of a range's ends, from which it is searched by ratios
constexpr double finest_part = 1.0 / 2000;  // of a range: answers have no more digits than tell these apart
constexpr double all_but = 0.01;            // of a range
constexpr double choice_feature = 0.35;     // two choices are then half a range apart

double power_of_ten_below(double number) { return maths::pow(10, std::floor(maths::log(number) / maths::log(10))); }

void read_range(const Subject& subject, const model::Param& param, Knob& knob) {
    const auto numbers = subject.evaluate({param.min, param.max, param.step});
    if (!numbers[0] || !numbers[1]) {
        subject.refuse(param.name.span, fmt::format("to be tuned, '{}' needs both 'min' and 'max'", knob.name),
                       "add what is missing, or fix it with --set");
    }
    knob.low = *numbers[0];
    knob.high = *numbers[1];
    knob.step = numbers[2].value_or(0);
    if (knob.low > knob.high) subject.refuse(param.max->span, "'max' is less than 'min'");
    if (!std::isfinite(knob.high - knob.low)) subject.refuse(param.max->span, "this range is too wide to search");
    if (param.step && knob.step <= 0) subject.refuse(param.step->span, "'step' must be above 0");
    if (param.step) knob.high = stepped(knob.low, knob.step, steps_within(knob.low, knob.high, knob.step));
}

Settings settings_of(const Subject& subject, const std::string& name, const std::vector<syntax::ExprPtr>& values) {
    const auto numbers = subject.evaluate(values);
    Settings settings;
    for (std::size_t at = 0; at < values.size(); ++at)
        settings.push_back(numbers[at] ? setting_of(name, *numbers[at]) : setting_of(name, *values[at]));
    return settings;
}

}  // namespace

double Dice::uniform() { return random::draw(state_); }

double Dice::bell() {
    double sum = 0;
    for (int draw = 0; draw < 3; ++draw) sum += uniform();
    return 2 * sum - 3;
}

bool Knob::is_logarithmic() const { return low > 0 && high >= logarithmic_ratio * low; }

double Knob::coordinate_of(double value) const {
    if (low == high) return 0;
    return is_logarithmic() ? maths::log(value / low) / maths::log(high / low) : (value - low) / (high - low);
}

double Knob::value_at(double coordinate) const {
    if (coordinate <= 0 || low == high) return low;
    if (coordinate >= 1) return high;
    const double value = is_logarithmic() ? low * maths::pow(high / low, coordinate) : low + (high - low) * coordinate;
    if (step != 0) return low + std::round((value - low) / step) * step;
    const double unit = power_of_ten_below(finest_part * (is_logarithmic() ? value : high - low));
    return std::clamp(std::round(value / unit) * unit, low, high);
}

double Knob::home() const {
    if (choices.empty()) {
        const double coordinate = coordinate_of(std::clamp(*initial.number, low, high));
        return step == 0 ? coordinate : coordinate_of(value_at(coordinate));
    }
    const auto distance = [&](const Setting& choice) {
        return choice.number ? std::abs(*choice.number - *initial.number) : choice == initial ? 0 : 1;
    };
    return static_cast<double>(std::ranges::min_element(choices, {}, distance) - choices.begin()) * grain();
}

double Knob::grain() const {
    if (!is_ordered()) return 1;
    if (!choices.empty()) return 1 / std::max(1.0, static_cast<double>(choices.size() - 1));
    return low == high ? 1 : step / (high - low);
}

double Knob::snap(double coordinate) const {
    if (choices.empty()) return coordinate_of(value_at(coordinate));
    return std::clamp(std::round(coordinate / grain()), 0.0, static_cast<double>(choices.size() - 1)) * grain();
}

double Knob::anywhere(double uniform) const {
    return choices.empty() ? snap(uniform) : std::floor(uniform * static_cast<double>(choices.size())) * grain();
}

Setting Knob::setting(double coordinate) const {
    if (!choices.empty()) return choices[static_cast<std::size_t>(std::round(coordinate / grain()))];
    if (step == 0 && coordinate == home()) return setting_of(name, std::clamp(*initial.number, low, high));
    const double value = value_at(coordinate);
    return setting_of(name, step == 0 ? tidy(value) : stepped(low, step, std::round((value - low) / step)));
}

Space::Space(std::vector<Knob> knobs) : knobs_(std::move(knobs)) {
    for (const Knob& knob : knobs_) home_.push_back(knob.home());
}

Settings Space::settings(const Position& position) const {
    Settings settings;
    for (std::size_t at = 0; at < size(); ++at) settings.push_back(knobs_[at].setting(position[at]));
    return settings;
}

std::vector<double> Space::features(const Position& position) const {
    std::vector<double> features;
    for (std::size_t at = 0; at < size(); ++at) {
        if (knobs_[at].is_ordered()) {
            features.push_back(position[at] - 0.5);
            continue;
        }
        for (std::size_t choice = 0; choice < knobs_[at].choices.size(); ++choice)
            features.push_back(position[at] == static_cast<double>(choice) ? choice_feature : 0);
    }
    return features;
}

double Space::squared_distance(const Position& one, const Position& other) const {
    double sum = 0;
    for (std::size_t at = 0; at < size(); ++at) {
        const double away = one[at] - other[at];
        if (away != 0) sum += knobs_[at].is_ordered() ? away * away : 2 * choice_feature * choice_feature;
    }
    return sum;
}

std::vector<Position> Space::spread(std::size_t count, Dice& dice) const {
    std::vector<Position> positions(count);
    for (const Knob& knob : knobs_) {
        std::vector<double> strata(count);
        std::iota(strata.begin(), strata.end(), 0);
        for (std::size_t at = 0; at < count; ++at) {
            std::swap(strata[at], strata[at + dice.below(count - at)]);
            positions[at].push_back(knob.anywhere((strata[at] + dice.uniform()) / static_cast<double>(count)));
        }
    }
    return positions;
}

Position Space::rounded_to_ends(Position position) const {
    for (std::size_t at = 0; at < size(); ++at) {
        const double end = std::round(position[at]);
        if (std::abs(position[at] - end) < all_but && position[at] != home_[at]) position[at] = end;
    }
    return position;
}

Position Space::near(Position position, double radius, Dice& dice) const {
    for (std::size_t at = 0; at < size(); ++at) {
        const Knob& knob = knobs_[at];
        // A knob with few values would never move by a small radius, so now and then it moves by its grain.
        const bool jumps =
            knob.grain() > radius && dice.uniform() < std::max(radius, 0.3 / static_cast<double>(size()));
        if (knob.is_ordered())
            position[at] = knob.snap(position[at] + dice.bell() * (jumps ? knob.grain() : radius));
        else if (jumps)
            position[at] = knob.anywhere(dice.uniform());
    }
    return position;
}

Space space_of(const Subject& subject) {
    const model::Scenario& scenario = subject.base().model;
    const std::vector<model::Override> fixed = subject.overrides_with({});
    std::vector<Knob> knobs;
    for (const model::Param& param : scenario.params) {
        const bool is_fixed = std::ranges::count(fixed, param.name.text, &model::Override::name) != 0;
        if (is_fixed || !param.vary.empty() || (!param.min && !param.max && param.choices.empty())) continue;
        Knob& knob = knobs.emplace_back(Knob{param.name.text});
        knob.initial = settings_of(subject, knob.name, {param.value}).front();
        knob.choices = settings_of(subject, knob.name, param.choices);
        if (knob.choices.empty()) read_range(subject, param, knob);
        if (knob.is_ordered()) std::ranges::sort(knob.choices, {}, &Setting::number);
        if (knobs.size() > limits::tuned_params) {
            subject.refuse(param.name.span,
                           fmt::format("more params to tune than the limit of {}", limits::tuned_params),
                           "fix some with --set");
        }
    }
    if (knobs.empty()) {
        subject.refuse(scenario.span, "there is no param to tune",
                       "give one a range, as in {default: 2, min: 1, max: 5}, or 'choices'");
    }
    return Space(std::move(knobs));
}

}  // namespace cbp::study
