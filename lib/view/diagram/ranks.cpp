#include "view/diagram/ranks.hpp"

#include <algorithm>

#include "view/diagram/captions.hpp"

namespace cbp::view {
namespace {

using Successors = std::vector<std::vector<int>>;

Route route_of(const Diagram& diagram, int edge) {
    Route route{edge};
    int from = diagram.edges[edge].from;
    int to = diagram.edges[edge].to;
    while (from != to) {
        int& later = from > to ? from : to;
        std::vector<int>& chain = from > to ? route.upper : route.lower;
        chain.insert(chain.begin(), later);
        later = diagram.nodes[later].parent;
    }
    route.within = from;
    return route;
}

// Breadth first from where things start. Arrows that run against this order are drawn upwards.
std::vector<int> flow_order(const Diagram& diagram, const Successors& successors) {
    std::vector<int> order;
    std::vector<bool> seen(diagram.nodes.size());
    const auto reach = [&](int node) {
        if (!seen[node]) order.push_back(node);
        seen[node] = true;
    };
    std::size_t next = 0;
    for (const bool only_initial : {true, false}) {
        for (int node = 0; node < static_cast<int>(seen.size()); ++node) {
            if (diagram.nodes[node].initial || !only_initial) reach(node);
            while (next < order.size()) std::ranges::for_each(successors[order[next++]], reach);
        }
    }
    return order;
}

}  // namespace

Ranking::Ranking(const Diagram& diagram) : ranks(diagram.nodes.size()) {
    Successors successors(ranks.size());
    for (int edge = 0; edge < static_cast<int>(diagram.edges.size()); ++edge) {
        if (!is_arrow(diagram.edges[edge])) continue;
        const Route& route = routes.emplace_back(route_of(diagram, edge));
        if (!route.upper.empty() && !route.lower.empty()) successors[route.upper[0]].push_back(route.lower[0]);
    }
    const std::vector<int> order = flow_order(diagram, successors);
    std::vector<std::size_t> places(order.size());
    for (std::size_t place = 0; place < order.size(); ++place) places[order[place]] = place;

    Successors below(ranks.size());
    for (Route& route : routes) {
        route.reversed =
            route.lower.empty() || (!route.upper.empty() && places[route.upper[0]] > places[route.lower[0]]);
        if (route.reversed) std::swap(route.upper, route.lower);
        if (!route.upper.empty()) below[route.upper[0]].push_back(route.lower[0]);
    }
    for (const int node : order) {
        for (const int lower : below[node]) ranks[lower] = std::max(ranks[lower], ranks[node] + 1);
    }
}

}  // namespace cbp::view
