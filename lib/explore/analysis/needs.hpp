// How much of each of a Flow's values can make a difference to what is observed.
#pragma once

#include <limits>
#include <vector>

#include "explore/analysis/ranges.hpp"

namespace cbp::explore {

// A node's need is the level from which all its values are alike. So a count that is only ever compared with 3 has a
// need of 3, or just above. An instant, which is a reading of a clock plus some ticks, is measured by its age instead.
class Needs {
public:
    static constexpr double nothing = -std::numeric_limits<double>::infinity();
    static constexpr double everything = std::numeric_limits<double>::infinity();
    // An instant that needs no more is a deadline: while it is still ahead, nothing can tell how far.
    static constexpr double of_a_deadline = 1;

    // The run's own comparison of the tick with `duration` is left out.
    Needs(const Flow& flow, double duration);

    double of(Id node) const { return needs_[node]; }
    bool matters(Id node) const { return needs_[node] != nothing; }
    // The node of the clock that it is an instant of, or none.
    Id clock_of(Id node) const { return clocks_[node]; }

private:
    void find_instants();
    bool is_clock(Id node) const { return flow_.nodes[node].kind == Flow::Node::Kind::clock; }
    bool is_instant(Id node) const { return clocks_[node] != no_id; }

    void raise(Id node, double need);
    void need_value(Id node, double need);
    void need_age(Id instant, double need);
    void spread();
    void spread_from_instant(Id node);
    bool spread_from_comparison(const Flow::Node& node);
    bool spread_from_arithmetic(const Flow::Node& node, double need);

    const Flow& flow_;
    double duration_;
    Ranges ranges_;
    std::vector<double> needs_;
    std::vector<Id> clocks_;
    std::vector<unsigned> raises_;
    std::vector<Id> pending_;
};

}  // namespace cbp::explore
