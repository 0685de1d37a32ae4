#include "explore/search/leads.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace cbp::explore {
namespace {

// Of soft-locks, and of dead ends. Many more are mostly one mistake, seen from many sides.
constexpr std::size_t most_traps = 5;

// Every move of a graph, by the state that it leads to.
class Inflow {
public:
    explicit Inflow(const Graph& graph) : graph_(graph), starts_(graph.size() + 2) {
        for_each_edge([&](Id, Id to) { ++starts_[to + 2]; });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        sources_.resize(starts_.back());
        for_each_edge([&](Id from, Id to) { sources_[starts_[to + 1]++] = from; });
    }

    // For each state, whether it can reach one that `is_target` accepts.
    template <class Test>
    std::vector<bool> can_reach(Test is_target) const {
        std::vector<bool> can(graph_.size());
        std::vector<Id> pending;
        const auto mark = [&](Id state) {
            if (!can[state]) pending.push_back(state);
            can[state] = true;
        };
        for (Id state = 0; state < graph_.size(); ++state) {
            if (is_target(graph_[state])) mark(state);
        }
        while (!pending.empty()) {
            const Id state = pending.back();
            pending.pop_back();
            for (Id place = starts_[state]; place < starts_[state + 1]; ++place) mark(sources_[place]);
        }
        return can;
    }

private:
    template <class Visit>
    void for_each_edge(Visit visit) const {
        for (Id from = 0; from < graph_.size(); ++from) {
            for (const Graph::Edge edge : graph_.edges(from)) visit(from, edge.to);
        }
    }

    const Graph& graph_;
    std::vector<Id> starts_, sources_;
};

// The shortest ways from the start, as far as the graph has been expanded.
class Routes {
public:
    explicit Routes(const Graph& graph) : steps_(graph.size()), order_{Graph::start} {
        for (std::size_t next = 0; next < order_.size(); ++next) {
            const Id from = order_[next];
            for (const auto [to, move] : graph.edges(from)) {
                if (to == Graph::start || steps_[to].depth != 0) continue;
                steps_[to] = {from, move, steps_[from].depth + 1};
                order_.push_back(to);
            }
        }
    }

    const std::vector<Id>& order() const { return order_; }
    Id depth(Id state) const { return steps_[state].depth; }

    // The depth of the nearest state that `is_open` accepts.
    template <class Test>
    Id depth_of_first(Test is_open) const {
        const auto first = std::ranges::find_if(order_, is_open);
        return first == order_.end() ? no_id - 1 : depth(*first);
    }

    Player::Path path_to(Id state) const {
        Player::Path path;
        for (; state != Graph::start; state = steps_[state].from) path.push_back(steps_[state].move);
        std::ranges::reverse(path);
        return path;
    }

private:
    struct Step {
        Id from = 0;
        Id move = 0;
        Id depth = 0;
    };
    std::vector<Step> steps_;
    std::vector<Id> order_;
};

// The states that are sure to have a way out, and those that may.
struct Escapes {
    std::vector<bool> sure, possible;

    template <class Test>
    Escapes(const Inflow& inflow, Test is_out)
        : sure(inflow.can_reach([&](const Graph::State& state) { return is_out(state) || state.breach != no_id; })),
          possible(inflow.can_reach(
              [&](const Graph::State& state) { return is_out(state) || state.breach != no_id || !state.expanded; })) {}
};

// The rows of an `each`, and a dialogue that several entities have, make many moves of one reply.
std::pair<Span, Id> blame_for(const Player& player, Id move) {
    const program::Beat::Reply* reply = player.move(move).reply;
    return reply != nullptr ? std::pair{reply->span, Id{0}} : std::pair{Span{}, move};
}

// A trap that `told` rules out has been reported as something else.
void add_traps(const Graph& graph, const Player& player, const Routes& routes, FaultKind kind, const Escapes& escapes,
               const Escapes* told, std::vector<Lead>& leads) {
    if (!escapes.possible[Graph::start]) return leads.push_back({kind, {}, {}, true});
    const Id known_depth = routes.depth_of_first(
        [&](Id state) { return !graph[state].expanded || escapes.possible[state] != escapes.sure[state]; });
    std::set<std::pair<Span, Id>> blamed;
    bool is_first = true;
    for (const Id from : routes.order()) {
        // Without a way out of the state before it, a move may not be the one to blame.
        if (!(is_first ? escapes.possible[from] : escapes.sure[from])) continue;
        for (const auto [to, move] : graph.edges(from)) {
            if (escapes.possible[to]) continue;
            const bool is_shortest = std::exchange(is_first, false) && routes.depth(from) < known_depth;
            if ((told != nullptr && !told->possible[to]) || !blamed.insert(blame_for(player, move)).second) continue;
            leads.push_back({kind, {}, routes.path_to(from), is_shortest});
            leads.back().path.push_back(move);
            if (blamed.size() == most_traps) return;
        }
    }
}

}  // namespace

std::vector<Lead> find_leads(const Graph& graph, const Player& player) {
    std::vector<Lead> leads;
    const Routes routes(graph);
    const Id known_depth = routes.depth_of_first([&](Id state) { return !graph[state].expanded; });
    for (const Id state : routes.order()) {
        if (graph[state].breach == no_id) continue;
        leads.push_back(Lead::to(graph.breaches()[graph[state].breach], routes.path_to(state)));
        leads.back().is_shortest = routes.depth(state) <= known_depth + 1;
    }

    const Inflow inflow(graph);
    const Escapes from_talks(inflow, [](const Graph::State& state) { return !state.talking || state.won; });
    add_traps(graph, player, routes, FaultKind::dead_end, from_talks, nullptr, leads);
    if (player.game().has_goal) {
        const Escapes to_goal(inflow, [](const Graph::State& state) { return state.won; });
        add_traps(graph, player, routes, FaultKind::soft_lock, to_goal, &from_talks, leads);
    }
    return leads;
}

}  // namespace cbp::explore
