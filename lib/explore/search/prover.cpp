#include "explore/search/prover.hpp"

namespace cbp::explore {

void Prover::close_from(Id place, Id mark) {
    for (const Id state : std::span(open_).subspan(place)) marks_[state] = mark;
    open_.resize(place);
}

void Prover::meet(Id state) {
    marks_.resize(graph_.size(), unseen);
    const Id mark = marks_[state];
    // What lies behind an error is not known.
    if (mark == hopeful || graph_[state].won || graph_[state].breach != no_id) {
        close_from(0, hopeful);
        path_.clear();
        roots_.clear();
    } else if (mark == unseen) {
        roots_.push_back(marks_[state] = static_cast<Id>(open_.size()));
        open_.push_back(state);
        path_.push_back({state});
    } else if (mark == doomed) {
        has_proof_ = path_.empty();
    } else {
        while (roots_.back() > mark) roots_.pop_back();
    }
}

void Prover::advance() {
    if (path_.empty()) return meet(nearest_.order()[next_++]);
    const Id state = path_.back().state;
    graph_.expand(state);
    if (path_.back().next_edge < graph_[state].edge_count)
        return meet(graph_.edges(state)[path_.back().next_edge++].to);
    path_.pop_back();
    if (roots_.back() != marks_[state]) return;
    close_from(roots_.back(), doomed);
    roots_.pop_back();
    has_proof_ = path_.empty();
}

}  // namespace cbp::explore
