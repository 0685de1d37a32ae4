// Settles, for one state after another, whether the goal can still be reached from it.
#pragma once

#include <vector>

#include "explore/search/graph.hpp"

namespace cbp::explore {

// Breadth-first search knows a soft-lock only when it has seen nearly everything. This goes depth first from the
// nearest states, until it meets the goal or has seen all that follows, so it proves the nearest soft-lock long before.
// It finds strongly connected components as it goes (Gabow's way), and so looks at each move once.
class Prover {
public:
    Prover(Graph& graph, const BreadthFirst& nearest) : graph_(graph), nearest_(nearest) {}

    bool has_work() const { return !has_proof_ && (!path_.empty() || next_ < nearest_.order().size()); }
    bool has_proof() const { return has_proof_; }
    void advance();

private:
    // Otherwise a mark is a place in `open_`.
    static constexpr Id unseen = no_id;
    static constexpr Id hopeful = no_id - 1;
    static constexpr Id doomed = no_id - 2;

    struct Visit {
        Id state = 0;
        Id next_edge = 0;
    };

    void meet(Id state);
    void close_from(Id place, Id mark);

    Graph& graph_;
    const BreadthFirst& nearest_;
    std::size_t next_ = 0;
    std::vector<Id> marks_;
    std::vector<Visit> path_;
    std::vector<Id> open_;   // each can reach a state on the path
    std::vector<Id> roots_;  // the places in `open_` at which components begin
    bool has_proof_ = false;
};

}  // namespace cbp::explore
