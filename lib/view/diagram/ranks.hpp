// Which layer each node takes among its siblings, and so which way each arrow runs.
#pragma once

#include <vector>

#include "view/diagram/diagram.hpp"

namespace cbp::view {

// An arrow as it is drawn: downwards, out of the nodes around its upper end and into those around its lower one.
struct Route {
    int edge = 0;
    int within = 0;  // the innermost node that holds both ends, or is one of them
    // Each runs from a child of `within` to the end itself. `upper` is empty if that end is `within`.
    std::vector<int> upper, lower;
    bool reversed = false;  // its source is the lower end
};

struct Ranking {
    explicit Ranking(const Diagram& diagram);

    std::vector<int> ranks;  // by node
    std::vector<Route> routes;
};

}  // namespace cbp::view
