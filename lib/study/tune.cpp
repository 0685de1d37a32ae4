#include "study/tune.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "study/grid.hpp"
#include "study/tally.hpp"
#include "study/tuner/confirmation.hpp"
#include "study/tuner/influence.hpp"

namespace cbp::study {
namespace {

// The tuner's seeds start this far apart, and well clear of the low ones that people check with.
constexpr std::uint64_t seeds_apart = 1'000'000'000;
constexpr std::uint64_t probe_seeds = 300;
constexpr std::uint64_t fewest_probe_seeds = 24;

std::vector<Goal> tunable_goals(const Subject& subject) {
    std::vector<Goal> goals = goals_of(subject);
    if (goals.empty()) {
        subject.refuse(subject.base().model.span, "there are no goals to tune for",
                       "add some, as in `goals: {mean: won, is: 0.6, within: 0.03}`");
    }
    for (const Goal& goal : goals) {
        if (goal.statistic == Goal::Statistic::sum)
            subject.refuse(goal.span, "a sum grows with the number of runs, so it cannot be tuned", "use 'mean'");
    }
    return goals;
}

// One for each method. The budget is no part of them, so a search that ran out can go on from its journal with more.
std::vector<std::string> purposes_of(const std::vector<Goal>& goals, const TunePlan& plan) {
    std::string aims;
    for (const Goal& goal : goals) aims += fmt::format("\n{}: {}", goal.blank.subject(), goal.blank.target);
    std::vector<std::string> purposes;
    purposes.reserve(methods.size());
    for (const Method& method : methods) purposes.push_back(fmt::format("{} {}{}", method.name, plan.seed, aims));
    return purposes;
}

class Tuner {
public:
    Tuner(const Subject& subject, const TunePlan& plan, Resources resources)
        : subject_(subject),
          budget_(plan.budget),
          goals_(tunable_goals(subject)),
          space_(space_of(subject)),
          runner_(subject, std::move(resources), purposes_of(goals_, plan)),
          search_(methods[runner_.purpose()], space_, goals_, plan.seed),
          next_seed_(plan.seed * seeds_apart + 1) {}

    TuneResult run() {
        for (std::size_t attempt = 1;; ++attempt) {
            while (search_.state() == Search::State::searching && search_a_round()) continue;
            const bool is_last = attempt == search_.method().attempts || search_.state() != Search::State::confident;
            const Observation seen = confirm(is_last);
            if (status_of({result_.answer}) == verify::Status::passed || is_last || left() <= budget_ / 6) break;
            // These runs now steer the search, so they are fresh no longer.
            learn({seen});
        }
        find_influences();
        conclude();
        return std::move(result_);
    }

private:
    std::uint64_t left() const { return budget_ - spent_; }

    // Runs each tally's params under the same seeds, which no run has had before.
    void play(std::span<Tally> tallies, std::uint64_t seeds, const std::string& activity) {
        Job job;
        for (const Tally& tally : tallies) job.push_back({tally.params(), {next_seed_, seeds}});
        next_seed_ += seeds;
        spent_ += run_count(job);
        runner_.play(job, {activity, left()}, [&](const Record& record) {
            tallies[record.series].add(record);
            incidents_.add(record, job[record.series].settings);
        });
    }

    Observation observation_of(const Position& position, const Tally& tally) const {
        Observation observation{position, tally.runs(), {}, tally.troubled_runs() != 0};
        for (std::size_t goal = 0; goal < goals_.size(); ++goal)
            observation.goals.push_back(measure(goals_[goal], tally.values_of(goal), tally.runs()));
        return observation;
    }

    std::vector<Observation> observe(const Trial& trial, const std::string& activity) {
        std::vector<Tally> tallies;
        tallies.reserve(trial.candidates.size());
        for (const Position& position : trial.candidates)
            tallies.emplace_back(subject_, goals_, space_.settings(position));
        play(tallies, trial.seeds, activity);
        std::vector<Observation> observations;
        observations.reserve(tallies.size());
        for (std::size_t at = 0; at < tallies.size(); ++at)
            observations.push_back(observation_of(trial.candidates[at], tallies[at]));
        return observations;
    }

    void learn(const std::vector<Observation>& observations) {
        search_.tell(observations);
        result_.runs = search_.runs();
        const Position& best = search_.best();
        result_.rounds.push_back(
            {result_.runs, observations.size(), space_.settings(best), search_.estimates(best), search_.chance(best)});
    }

    // False if the budget has no room for it: a third is kept for the confirmation.
    bool search_a_round() {
        Trial trial = search_.ask();
        const std::uint64_t room = left() - std::min(left(), budget_ / 3 + 1);
        trial.seeds = std::min(trial.seeds, room / trial.candidates.size());
        if (trial.seeds == 0) return false;
        const std::string activity = fmt::format("round {}, {} runs so far", result_.rounds.size() + 1, spent_);
        learn(observe(trial, activity));
        return true;
    }

    Observation confirm(bool is_last) {
        const std::uint64_t first_seed = next_seed_;
        Tally tally(subject_, goals_, space_.settings(search_.best()));
        const Confirmation confirmation{search_, left(), is_last};
        result_.answer = tally.result();
        while (const std::uint64_t runs = confirmation.runs_to_add(result_.answer)) {
            play({&tally, 1}, runs, "confirming");
            result_.answer = tally.result();
        }
        result_.seeds = seeds_text({{first_seed, tally.runs()}});
        return observation_of(search_.best(), tally);
    }

    void find_influences() {
        const std::vector<Probe> probes = probes_about(space_, search_.best());
        Trial trial;
        for (const Probe& probe : probes) trial.candidates.insert(trial.candidates.end(), {probe.from, probe.to});
        if (!probes.empty()) trial.seeds = std::min(probe_seeds, left() / trial.candidates.size());
        if (trial.seeds >= fewest_probe_seeds)
            result_.influences = influences_of(space_, search_, probes, observe(trial, "seeing what matters"));
    }

    void conclude() {
        using enum TuneResult::Ending;
        const std::vector<GoalResult>& goals = result_.answer.goals;
        const Verdict worst = std::ranges::max(goals, {}, &GoalResult::verdict).verdict;
        const bool is_lost = worst == Verdict::fail && search_.state() == Search::State::hopeless;
        result_.ending = worst == Verdict::pass ? met : is_lost ? out_of_reach : out_of_budget;
        result_.status = status_of({result_.answer});
        if (result_.ending == out_of_budget && result_.answer.errors + result_.answer.failures == 0)
            result_.status = verify::Status::no_verdict;

        result_.has_budget_left = left() > budget_ / 3 + 1 && search_.state() != Search::State::searching;
        result_.scenario = subject_.title();
        result_.confirmation_runs = spent_ - result_.runs;
        result_.replay = subject_.sweep_command(result_.answer.params, result_.seeds);
        result_.incidents = incidents_.explain(subject_);
        for (std::size_t at = 0; at < space_.size(); ++at) {
            const Knob& knob = space_.knobs()[at];
            result_.defaults.push_back(knob.initial);
            if (knob.is_ordered() && (search_.best()[at] <= 0 || search_.best()[at] >= 1))
                result_.at_limits.push_back(knob.name);
        }
    }

    const Subject& subject_;
    std::uint64_t budget_;
    std::vector<Goal> goals_;
    Space space_;
    Runner runner_;
    Search search_;
    std::uint64_t next_seed_;
    std::uint64_t spent_ = 0;
    Incidents incidents_;
    TuneResult result_;
};

}  // namespace

TuneResult tune(const Subject& subject, const TunePlan& plan, Resources resources) {
    return Tuner(subject, plan, std::move(resources)).run();
}

}  // namespace cbp::study
