#include "study/tuner/search.hpp"

#include <algorithm>
#include <cmath>

#include "study/limits.hpp"
#include "study/tuner/minimiser.hpp"

namespace cbp::study {
namespace {

constexpr double fewest_seeds = 12;  // populations of 2, 3, 4 and 6 are then drawn evenly
constexpr double most_seeds = 1e9;
constexpr double least_round = 1.0 / 30;  // of the search so far, so that it cannot dither
constexpr double seeds_with_companions = 40;
constexpr double companion_radius = 0.12;
constexpr std::size_t most_anchors = 3;

// A distance of 0.1 of a range from the defaults weighs as much as a quarter less chance, and 0.3 as a fifth of it.
constexpr double home_radius_squared = 0.05;
constexpr double home_weight = 1.5;

constexpr double least_progress = 0.1;  // in the logarithm of the chance
constexpr double dead_end_weight = 2;
constexpr double dead_end_radius_squared = 0.04;
constexpr double least_promise = 0.85;
constexpr double runs_of_a_scout = 50;  // with its companions

constexpr double unlikely = 4;              // as Outlook::doubt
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

Search::Search(const Method& method, const Space& space, const std::vector<Goal>& goals, std::uint64_t seed)
    : method_(method),
      space_(space),
      trouble_(method, -infinity, trouble_bound, 0),
      has_objective_(std::ranges::any_of(goals, &Goal::direction)),
      dice_(seed),
      best_(space.home()),
      next_(best_) {
    if (has_objective_) method_.least_room = method.room_under_merit;
    for (const Goal& goal : goals) goals_.emplace_back(method_, goal.blank.low, goal.blank.high, goal.direction);
}

Search::Outlook Search::outlook(const Position& position) const {
    const std::vector<double> features = space_.features(position);
    Outlook outlook;
    const auto add_bounds = [&](const GoalModel& goal, Belief belief) {
        const double miss = goal.miss(belief);
        outlook.log_chance += goal.log_chance(belief);
        outlook.log_promise += goal.log_chance({belief.mean, 0});
        outlook.shortfall += miss * miss;
        outlook.doubt += miss * miss / (belief.deviation * belief.deviation);
    };
    for (const GoalModel& goal : goals_) {
        const Belief belief = goal.predict(features);
        add_bounds(goal, belief);
        outlook.is_sharp = outlook.is_sharp && goal.is_sharp(belief);
        if (goal.has_bounds() || barren_rounds_ < barren_patience)
            outlook.runs = std::max(outlook.runs, goal.runs_to_sharpen(belief));
        outlook.worth = std::max(outlook.worth, goal.worth(belief));
        outlook.merit.mean += goal.direction() * belief.mean;
        outlook.merit.deviation += std::abs(goal.direction()) * belief.deviation;
    }
    if (has_seen_trouble_) add_bounds(trouble_, trouble_.predict(features));
    outlook.remoteness =
        home_weight * maths::log(1 + space_.squared_distance(position, space_.home()) / home_radius_squared);
    for (const Position& end : dead_ends_)
        outlook.remoteness +=
            dead_end_weight * std::max(0.0, 1 - space_.squared_distance(position, end) / dead_end_radius_squared);
    for (std::size_t knob = 0; knob < space_.size(); ++knob)
        outlook.changes += position[knob] == space_.home()[knob] ? 0 : method_.cost_of_a_change;
    return outlook;
}

double Search::chance(const Position& position) const { return maths::exp(outlook(position).log_chance); }

std::vector<Estimate> Search::estimates(const Position& position) const {
    std::vector<Estimate> estimates;
    estimates.reserve(goals_.size());
    for (const GoalModel& goal : goals_) estimates.push_back(goal.estimate(goal.predict(space_.features(position))));
    return estimates;
}

// The places to adjust: the best, if it has been tried, and those with the most runs.
std::vector<Position> Search::anchors() const {
    std::vector<std::pair<double, Position>> by_runs;
    by_runs.reserve(runs_at_.size());
    for (const auto& [position, runs] : runs_at_)
        by_runs.emplace_back(position == best_ ? -infinity : -static_cast<double>(runs), position);
    std::ranges::sort(by_runs);
    std::vector<Position> anchors;
    for (std::size_t at = 0; at < std::min(by_runs.size(), most_anchors); ++at) anchors.push_back(by_runs[at].second);
    return anchors;
}

Position Search::minimise(const Loss& loss) {
    Minimiser minimiser(space_, dice_, [&](const Position& position) { return loss(outlook(position)); });
    const Position found = minimiser.roam(best_, tried_);
    return method_.expected_step > 0 ? minimiser.adjust(found, anchors()) : found;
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
    next_ = best_ = minimise([&](const Outlook& at) {
        const double risk = std::max(0.0, maths::log((1 + method_.confidence) / 2) - at.log_chance);
        return 50 * (at.merit.deviation - at.merit.mean) + 500 * risk + at.remoteness / 20 + at.changes;
    });
    if (barren_rounds_ >= barren_patience) return;
    const Loss gainless = [&](const Outlook& at) { return -at.log_chance - log_expected_gain(at.merit, *record); };
    next_ = minimise([&](const Outlook& at) { return gainless(at) + at.changes; });
    const bool barren = maths::exp(-gainless(outlook(next_))) < negligible_merit || rounds_ > 24 + 2 * space_.size();
    barren_rounds_ = barren && rounds_ > 8 + space_.size() ? barren_rounds_ + 1 : 0;
}

void Search::weigh_doubt() {
    last_hope_.reset();
    if (outlook(next_).doubt > unlikely) last_hope_ = minimise([](const Outlook& at) { return at.doubt; });
    hopeless_rounds_ = last_hope_ && outlook(*last_hope_).doubt > unlikely ? hopeless_rounds_ + 1 : 0;
}

bool Search::is_marginal() const {
    return method_.scouting_rounds != 0 && outlook(best_).log_promise < maths::log(least_promise);
}

// More runs of a marginal answer are dear, and cannot make it a good one. So this tries the place with the best chance
// for each run that it costs, if that is one of which little is known.
bool Search::scout() {
    if (has_objective_ || last_hope_ || scouting_rounds_ >= method_.scouting_rounds || !is_marginal()) return false;
    const Position found = minimise(
        [](const Outlook& at) { return at.remoteness - at.log_chance + maths::log(runs_of_a_scout + at.worth); });
    if (outlook(found).worth > outlook(best_).worth / 4) return false;
    next_ = found;
    ++scouting_rounds_;
    return true;
}

// Where every param moves a goal in coarse steps, a neighbourhood may hold no answer though the models see one in it.
void Search::notice_stall() {
    if (method_.stalled_rounds == 0 || has_objective_ || last_hope_) return;
    if (const double now = outlook(best_).log_chance; now > best_log_chance_ + least_progress) {
        best_log_chance_ = now;
        stalled_rounds_ = 0;
    } else if (++stalled_rounds_ == method_.stalled_rounds) {
        dead_ends_.push_back(best_);
        best_log_chance_ = -infinity;
    }
}

void Search::tell(const std::vector<Observation>& observations) {
    for (const auto& [position, runs, measurements, troubled] : observations) {
        const std::vector<double> features = space_.features(position);
        for (std::size_t goal = 0; goal < goals_.size(); ++goal)
            goals_[goal].add(features, rounds_, measurements[goal]);
        trouble_.add(features, tried_.size(), {troubled ? 1.0 : -1.0, trouble_error, 1, 1});
        has_seen_trouble_ = has_seen_trouble_ || troubled;
        tried_.push_back(position);
        runs_at_[position] += runs;
        runs_ += runs;
    }
    ++rounds_;
    for (GoalModel& goal : goals_) goal.fit();
    if (has_seen_trouble_) trouble_.fit();

    if (has_objective_)
        seek_merit();
    else
        next_ = best_ = likeliest();
    weigh_doubt();
    const bool is_scouting = scout();
    if (!is_scouting) notice_stall();
    take_stock(is_scouting);
}

void Search::take_stock(bool is_scouting) {
    const Outlook at = outlook(best_);
    const bool is_likely = at.log_chance >= maths::log(method_.confidence) || (at.is_sharp && at.shortfall == 0);
    const bool is_spent = tried_.size() >= limits::tuner_candidates || rounds_ >= limits::tuner_rounds;
    state_ = is_spent ? State::spent : State::searching;
    if (is_likely && !is_scouting && (!has_objective_ || barren_rounds_ >= barren_patience)) state_ = State::confident;
    if (hopeless_rounds_ >= (is_spent ? 1 : method_.hopeless_rounds)) {
        state_ = State::hopeless;
        best_ = minimise([](const Outlook& there) { return 100 * std::sqrt(there.shortfall) + there.remoteness / 10; });
        // With steps, a value just short of the end of its range may look better than the end by luck alone.
        if (method_.expected_step > 0) best_ = space_.rounded_to_ends(best_);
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
        double seeds = last_hope_ ? 2 * fewest_seeds : std::clamp(outlook(next_).runs, fewest_seeds, most_seeds);
        if (method_.paces_rounds) seeds = std::max(seeds, least_round * static_cast<double>(runs_));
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
