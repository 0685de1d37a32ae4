#include "study/tuner/search.hpp"

#include <algorithm>
#include <cmath>

#include "study/limits.hpp"

namespace cbp::study {
namespace {

constexpr double fewest_seeds = 12;  // populations of 2, 3, 4 and 6 are then drawn evenly
constexpr double most_seeds = 1e9;
constexpr double seeds_with_companions = 40;
constexpr double companion_radius = 0.12;

constexpr double confidence = 0.72;  // the chance at which confirming is cheaper than searching on
// A distance of 0.1 of a range from the defaults weighs as much as a quarter less chance, and 0.3 as a fifth of it.
constexpr double home_radius_squared = 0.05;
constexpr double home_weight = 1.5;

constexpr double unlikely = 4;  // as Outlook::doubt
constexpr std::size_t hopeless_patience = 5;
constexpr double negligible_merit = 0.002;  // of the spread of an objective's readings
constexpr std::size_t barren_patience = 4;

// The trouble model reads 1 where a run went wrong and -1 where none did.
constexpr double trouble_bound = -0.2;
constexpr double trouble_error = 0.3;

double log_expected_gain(Belief merit, double record) {
    const double lead = logistic_steepness * (merit.mean - record) / merit.deviation;
    return maths::log(merit.deviation / logistic_steepness) + (lead < -20 ? lead : maths::log(softplus(lead)));
}

}  // namespace

Search::Search(const Space& space, std::vector<GoalModel> goals, std::uint64_t seed)
    : space_(space),
      goals_(std::move(goals)),
      trouble_(-infinity, trouble_bound, 0),
      has_objective_(std::ranges::any_of(goals_, &GoalModel::direction)),
      dice_(seed),
      best_(space.home()),
      next_(best_) {}

Search::Outlook Search::outlook(const Position& position) const {
    const std::vector<double> features = space_.features(position);
    Outlook outlook;
    const auto add_bounds = [&](const GoalModel& goal, Belief belief) {
        const double miss = goal.miss(belief);
        outlook.log_chance += goal.log_chance(belief);
        outlook.shortfall += miss * miss;
        outlook.doubt += miss * miss / (belief.deviation * belief.deviation);
    };
    for (const GoalModel& goal : goals_) {
        const Belief belief = goal.predict(features);
        add_bounds(goal, belief);
        outlook.is_sharp = outlook.is_sharp && goal.is_sharp(belief);
        if (goal.has_bounds() || barren_rounds_ < barren_patience)
            outlook.runs = std::max(outlook.runs, goal.runs_to_sharpen(belief));
        outlook.merit.mean += goal.direction() * belief.mean;
        outlook.merit.deviation += std::abs(goal.direction()) * belief.deviation;
    }
    if (has_seen_trouble_) add_bounds(trouble_, trouble_.predict(features));
    outlook.remoteness =
        home_weight * maths::log(1 + space_.squared_distance_from_home(position) / home_radius_squared);
    return outlook;
}

double Search::chance(const Position& position) const { return maths::exp(outlook(position).log_chance); }

std::vector<Estimate> Search::estimates(const Position& position) const {
    std::vector<Estimate> estimates;
    estimates.reserve(goals_.size());
    for (const GoalModel& goal : goals_) estimates.push_back(goal.estimate(goal.predict(space_.features(position))));
    return estimates;
}

// An evolution strategy with one child, from each of the best few places in sight. It makes no runs.
Position Search::minimise(const Loss& loss) {
    constexpr std::size_t scattered = 100, climbs = 4;
    constexpr double indifference = 0.3;
    const auto scored = [&](const Position& position) { return std::pair(loss(outlook(position)), position); };
    std::vector<std::pair<double, Position>> starts{scored(best_), scored(space_.home())};
    for (const Position& position : tried_) starts.push_back(scored(position));
    for (const Position& position : space_.spread(scattered, dice_)) starts.push_back(scored(position));
    std::ranges::sort(starts.begin() + 2, starts.end());
    starts.resize(climbs);

    const auto climb = [&](std::pair<double, Position>& parent, double radius, bool keeps_defaults) {
        for (std::size_t step = 0; step < 60 + 30 * space_.size(); ++step) {
            Position moved = space_.near(parent.second, radius, dice_);
            for (std::size_t knob = 0; keeps_defaults && knob < space_.size(); ++knob) {
                if (parent.second[knob] == space_.home()[knob]) moved[knob] = parent.second[knob];
            }
            auto child = scored(moved);
            radius = std::clamp(radius * (child.first < parent.first ? 1.5 : 0.92), 2e-4, 0.4);
            if (child.first < parent.first) parent = std::move(child);
        }
    };
    for (auto& start : starts) climb(start, 0.1, false);
    auto winner = std::ranges::min(starts);

    // A param that gains next to nothing by moving stays as the designer had it, and the others make up for it.
    const double least = winner.first;
    for (std::size_t knob = 0; knob < space_.size(); ++knob) {
        Position restored = winner.second;
        restored[knob] = space_.home()[knob];
        if (auto child = scored(restored); child.first < least + indifference) winner = std::move(child);
    }
    climb(winner, 0.01, true);
    return winner.second;
}

Position Search::likeliest() {
    const Position found = minimise([](const Outlook& at) { return at.remoteness - at.log_chance; });
    // Defaults that may well do are put to the test before anything is changed.
    const Outlook home = outlook(space_.home());
    const bool may_do = home.shortfall == 0 && !home.is_sharp && chance(space_.home()) >= chance(found) / 2;
    return may_do ? space_.home() : found;
}

// Tries where the most gain can be expected, until none is in sight. The answer is the best that is safe.
void Search::seek_merit() {
    std::optional<double> record;
    for (const Position& position : tried_) {
        const Outlook at = outlook(position);
        if (at.log_chance > maths::log(0.5)) record = std::max(record.value_or(-infinity), at.merit.mean);
    }
    if (!record) {
        next_ = best_ = likeliest();
        return;
    }
    next_ = best_ = minimise([](const Outlook& at) {
        const double risk = std::max(0.0, maths::log((1 + confidence) / 2) - at.log_chance);
        return 50 * (at.merit.deviation - at.merit.mean) + 500 * risk + at.remoteness / 20;
    });
    if (barren_rounds_ >= barren_patience) return;
    const Loss gainless = [&](const Outlook& at) { return -at.log_chance - log_expected_gain(at.merit, *record); };
    next_ = minimise(gainless);
    const bool barren = maths::exp(-gainless(outlook(next_))) < negligible_merit || rounds_ > 24 + 2 * space_.size();
    barren_rounds_ = barren && rounds_ > 8 + space_.size() ? barren_rounds_ + 1 : 0;
}

void Search::weigh_doubt() {
    last_hope_.reset();
    if (outlook(next_).doubt > unlikely) last_hope_ = minimise([](const Outlook& at) { return at.doubt; });
    hopeless_rounds_ = last_hope_ && outlook(*last_hope_).doubt > unlikely ? hopeless_rounds_ + 1 : 0;
}

void Search::tell(const std::vector<Observation>& observations) {
    for (const auto& [position, measurements, troubled] : observations) {
        const std::vector<double> features = space_.features(position);
        for (std::size_t goal = 0; goal < goals_.size(); ++goal)
            goals_[goal].add(features, rounds_, measurements[goal]);
        trouble_.add(features, tried_.size(), {troubled ? 1.0 : -1.0, trouble_error, 1, 1});
        has_seen_trouble_ = has_seen_trouble_ || troubled;
        tried_.push_back(position);
    }
    ++rounds_;
    for (GoalModel& goal : goals_) goal.fit();
    if (has_seen_trouble_) trouble_.fit();

    if (has_objective_)
        seek_merit();
    else
        next_ = best_ = likeliest();
    weigh_doubt();

    const Outlook at = outlook(best_);
    const bool is_likely = at.log_chance >= maths::log(confidence) || (at.is_sharp && at.shortfall == 0);
    const bool is_spent = tried_.size() >= limits::tuner_candidates || rounds_ >= limits::tuner_rounds;
    state_ = is_spent ? State::spent : State::searching;
    if (is_likely && (!has_objective_ || barren_rounds_ >= barren_patience)) state_ = State::confident;
    if (hopeless_rounds_ >= (is_spent ? 1 : hopeless_patience)) {
        state_ = State::hopeless;
        best_ = minimise([](const Outlook& there) { return 100 * std::sqrt(there.shortfall) + there.remoteness / 10; });
    }
}

Trial Search::first_trial() {
    Trial trial{space_.spread(space_.size() + 2, dice_), static_cast<std::uint64_t>(fewest_seeds)};
    trial.candidates.insert(trial.candidates.begin(), space_.home());
    for (std::size_t count = 0; count < space_.size(); ++count)
        trial.candidates.push_back(space_.near(space_.home(), 1.5 * companion_radius, dice_));
    return trial;
}

Trial Search::ask() {
    Trial trial{{next_}};
    if (rounds_ == 0) {
        trial = first_trial();
    } else {
        const double seeds = last_hope_ ? 2 * fewest_seeds : std::clamp(outlook(next_).runs, fewest_seeds, most_seeds);
        trial.seeds = static_cast<std::uint64_t>(std::round(seeds / fewest_seeds) * fewest_seeds);
        const std::size_t companions = 1 + space_.size() / 3;
        if (last_hope_) {
            trial.candidates.push_back(*last_hope_);
            std::ranges::move(space_.spread(companions + 1, dice_), std::back_inserter(trial.candidates));
        } else if (seeds < seeds_with_companions) {
            for (std::size_t count = 0; count < companions; ++count)
                trial.candidates.push_back(space_.near(next_, companion_radius, dice_));
        }
    }
    std::vector<Position> distinct;
    for (Position& candidate : trial.candidates) {
        if (std::ranges::count(distinct, candidate) == 0) distinct.push_back(std::move(candidate));
    }
    return {std::move(distinct), trial.seeds};
}

}  // namespace cbp::study
