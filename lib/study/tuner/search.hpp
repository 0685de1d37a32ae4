// Decides what to run next, by ask and tell.
//
// A model of each goal is fitted to all the runs so far. Each round tries the place where the goals are likeliest to
// be met, counting distance from the defaults against it. While little is known that place gets few runs, and
// companions to show the slopes; as it gets closer it gets more. If it turns out to be marginal, scouts look elsewhere.
#pragma once

#include <functional>
#include <map>

#include "study/tuner/goal_model.hpp"
#include "study/tuner/space.hpp"

namespace cbp::study {

// Candidates, all to be run under the same seeds.
struct Trial {
    std::vector<Position> candidates;
    std::uint64_t seeds = 0;
};

struct Observation {
    Position position;
    std::uint64_t runs = 0;
    std::vector<Measurement> goals;
    bool troubled = false;  // a run stopped on an error, or broke an expectation
};

class Search {
public:
    enum class State {
        searching,
        confident,  // best() probably meets the goals
        hopeless,   // nowhere does, and best() comes closest
        spent,      // it has had as many rounds as help
    };

    // The space must outlive it.
    Search(const Method& method, const Space& space, const std::vector<Goal>& goals, std::uint64_t seed);

    Trial ask();
    // Takes observations that were made under the same seeds, whether or not they were asked for.
    void tell(const std::vector<Observation>& observations);

    const Method& method() const { return method_; }
    State state() const { return state_; }
    std::uint64_t runs() const { return runs_; }
    const Position& best() const { return best_; }
    // Whether best() is too near an end of a target to be likely, however well it were known.
    bool is_marginal() const;
    // As the models have it.
    double chance(const Position& position) const;
    std::vector<Estimate> estimates(const Position& position) const;
    double tolerance(std::size_t goal) const { return goals_[goal].tolerance(); }

private:
    // What the models say of one place.
    struct Outlook {
        double log_chance = 0;
        double log_promise = 0;  // the chance, if the means were exact
        double doubt = 0;        // the squared misses, in deviations
        double shortfall = 0;    // the squared misses
        Belief merit{0, 0};      // of the goals that minimize or maximize
        double remoteness = 0;   // from the defaults; nearness to a dead end counts as much
        double changes = 0;      // the cost of the params that have left their defaults
        double worth = 0;        // the runs there that would tell as much as is known
        double runs = 0;         // to make there next
        bool is_sharp = true;
    };
    using Loss = std::function<double(const Outlook&)>;

    Outlook outlook(const Position& position) const;
    Position minimise(const Loss& loss);
    std::vector<Position> anchors() const;
    Position likeliest();
    void seek_merit();
    void weigh_doubt();
    bool scout();
    void notice_stall();
    void take_stock(bool is_scouting);
    Trial first_trial();

    Method method_;
    const Space& space_;
    std::vector<GoalModel> goals_;
    GoalModel trouble_;
    bool has_seen_trouble_ = false;
    bool has_objective_ = false;
    Dice dice_;

    std::vector<Position> tried_;
    std::map<Position, std::uint64_t> runs_at_;
    std::uint64_t runs_ = 0;
    std::size_t rounds_ = 0;
    State state_ = State::searching;
    Position best_;
    Position next_;
    std::optional<Position> last_hope_;  // while `next_` itself is unlikely
    std::vector<Position> dead_ends_;
    double best_log_chance_ = -infinity;  // since the last of those
    std::size_t stalled_rounds_ = 0;
    std::size_t scouting_rounds_ = 0;
    std::size_t hopeless_rounds_ = 0;
    std::size_t barren_rounds_ = 0;  // in which no more merit was in sight
};

}  // namespace cbp::study
