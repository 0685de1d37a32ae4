// The states that have been found, and the moves between them.
#pragma once

#include <deque>
#include <span>
#include <unordered_map>
#include <vector>

#include "explore/play/player.hpp"

namespace cbp::explore {

class Graph {
public:
    struct State {
        std::string saved;  // until it is expanded
        Id first_edge = 0;
        Id edge_count = 0;
        Id breach = no_id;  // in breaches()
        bool expanded = false;
        bool won = false;
        bool talking = false;
    };
    struct Edge {
        Id to = 0;
        Id move = 0;
    };
    static constexpr Id start = 0;

    explicit Graph(Player& player);

    // Makes every move from a state, unless that has been done.
    void expand(Id id);

    Id size() const { return static_cast<Id>(states_.size()); }
    const State& operator[](Id id) const { return states_[id]; }
    std::span<const Edge> edges(Id id) const {
        return {edges_.data() + states_[id].first_edge, states_[id].edge_count};
    }
    const std::vector<Breach>& breaches() const { return breaches_; }
    // Counting what it will take to judge it.
    std::size_t bytes_in_use() const;

private:
    Id find_or_add();

    Player& player_;
    std::deque<State> states_;
    std::vector<Edge> edges_;
    std::unordered_map<Fingerprint, Id, Fingerprint::Hash> ids_;
    std::vector<Breach> breaches_;
    std::size_t saved_bytes_ = 0;
};

// Expands the graph's states, those that the fewest moves lead to first.
class BreadthFirst {
public:
    explicit BreadthFirst(Graph& graph) : graph_(graph) {}

    bool is_done() const { return next_ == order_.size(); }
    void advance();
    // The states that it has come to, in that order.
    const std::vector<Id>& order() const { return order_; }

private:
    Graph& graph_;
    std::vector<Id> order_{Graph::start};
    std::vector<bool> listed_{true};
    std::size_t next_ = 0;
};

}  // namespace cbp::explore
