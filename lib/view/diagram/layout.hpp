// A layered layout, from top to bottom, of nested boxes. No arrow passes through a box that it has nothing to do with.
#pragma once

#include <vector>

#include "view/diagram/captions.hpp"

namespace cbp::view {

struct Point {
    double x = 0;
    double y = 0;
};

struct Layout {
    static constexpr double initial_mark_width = 20;  // kept free on the left of an initial state
    static constexpr double label_padding = 3;

    struct Box {
        Point corner;
        double width = 0;
        double height = 0;
    };
    struct Arrow {
        std::vector<Point> points;  // from its source to its target; it is upright at each. None if it is no arrow
        Point label;                // the middle
    };

    std::vector<Box> boxes;     // by node
    std::vector<Arrow> arrows;  // by edge
};

Layout lay_out(const Diagram& diagram, const Captions& captions);

}  // namespace cbp::view
