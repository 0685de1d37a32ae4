#include <fmt/core.h>

#include <algorithm>

#include "model/lint.hpp"

namespace cbp::model {
namespace {

// Those up to the first that always holds.
std::span<const Edge> live_edges(const std::vector<Edge>& edges) {
    const auto last = std::ranges::find_if(edges, always_holds, &Edge::when);
    return {edges.begin(), last == edges.end() ? last : last + 1};
}

void warn_of_shadowed(const std::vector<Edge>& edges, Diagnostics& diagnostics) {
    const std::span<const Edge> live = live_edges(edges);
    for (const Edge& edge : std::span(edges).subspan(live.size())) {
        diagnostics.add(never_taken("edge", edge.span, live.back().span));
    }
}

}  // namespace

void lint_dialogue(const Dialogue& dialogue, Diagnostics& diagnostics) {
    std::vector<bool> reached(dialogue.nodes.size());
    for (std::vector pending{&dialogue.start}; !pending.empty();) {
        const std::vector<Edge>& edges = *pending.back();
        pending.pop_back();
        warn_of_shadowed(edges, diagnostics);
        for (const Edge& edge : live_edges(edges)) {
            if (edge.to == Edge::end || reached[edge.to]) continue;
            reached[edge.to] = true;
            pending.push_back(&dialogue.nodes[edge.to].next);
            for (const Reply& reply : dialogue.nodes[edge.to].replies) pending.push_back(&reply.to);
        }
    }
    for (std::size_t i = 0; i < reached.size(); ++i) {
        if (reached[i]) continue;
        const Name& name = dialogue.nodes[i].name;
        diagnostics.warning(name.span, fmt::format("the node '{}' is never reached", name.text),
                            "no 'start', 'to' or 'next' that can be taken leads to it");
    }
}

}  // namespace cbp::model
