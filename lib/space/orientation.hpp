// Which side of a line a point is on, without rounding.
#pragma once

namespace cbp::space {

struct Point2 {
    double u = 0;
    double v = 0;
};

// The sign of the cross product of `b - a` and `c - a`: 1, 0 or -1. Exact unless a product of two coordinates
// overflows or underflows.
int orientation(Point2 a, Point2 b, Point2 c);

}  // namespace cbp::space
