#include "explore/search/graph.hpp"

namespace cbp::explore {

Graph::Graph(Player& player) : player_(player) {
    player.begin();
    find_or_add();
}

Id Graph::find_or_add() {
    const auto [found, is_new] = ids_.try_emplace(Fingerprint::of(player_.essence()), size());
    if (!is_new) return found->second;
    State& state = states_.emplace_back();
    state.won = player_.has_won();
    state.talking = player_.is_talking();
    state.expanded = player_.is_over();
    if (!state.expanded) state.saved = player_.save();
    saved_bytes_ += state.saved.size();
    if (const std::optional<Breach>& breach = player_.breach()) {
        state.breach = static_cast<Id>(breaches_.size());
        breaches_.push_back(*breach);
    }
    return found->second;
}

// The player may throw at any tick, so the state changes only at the end.
void Graph::expand(Id id) {
    State& state = states_[id];
    if (state.expanded) return;
    player_.load(state.saved);
    const std::vector<Id> moves = player_.moves();
    const auto first_edge = static_cast<Id>(edges_.size());
    for (const Id& move : moves) {
        if (&move != moves.data()) player_.load(state.saved);
        player_.play(move);
        edges_.push_back({find_or_add(), move});
    }
    state.first_edge = first_edge;
    state.edge_count = static_cast<Id>(moves.size());
    state.expanded = true;
    saved_bytes_ -= state.saved.size();
    std::string().swap(state.saved);
}

std::size_t Graph::bytes_in_use() const {
    // Its entry in the index, the allocator's share, and its place in the lists of the searches and of the verdict.
    constexpr std::size_t overhead = 130;
    // A vector that grows holds its old room and its new for a moment.
    return states_.size() * (sizeof(State) + overhead) + edges_.size() * 3 * sizeof(Edge) + saved_bytes_ +
           player_.bytes_in_use();
}

void BreadthFirst::advance() {
    graph_.expand(order_[next_]);
    listed_.resize(graph_.size());
    for (const Graph::Edge edge : graph_.edges(order_[next_++])) {
        if (listed_[edge.to]) continue;
        listed_[edge.to] = true;
        order_.push_back(edge.to);
    }
}

}  // namespace cbp::explore
