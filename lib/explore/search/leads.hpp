// Reads the faults out of a graph, which need not be complete.
#pragma once

#include "explore/search/graph.hpp"
#include "explore/search/lead.hpp"

namespace cbp::explore {

// Each breach, and each move that leads into a soft-lock or a dead end, by the fewest moves that the graph knows.
std::vector<Lead> find_leads(const Graph& graph, const Player& player);

}  // namespace cbp::explore
