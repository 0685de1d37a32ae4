// Grid::clear. The segment is halved until each piece has a bounding rectangle without a solid cell, or lies in a
// single row or column, where it touches every cell of that rectangle.
#include <algorithm>
#include <cmath>

#include "space/grid.hpp"
#include "space/orientation.hpp"

namespace cbp::space {
namespace {

std::int64_t floor_to_integer(double value) {
    const auto truncated = static_cast<std::int64_t>(value);
    return truncated - (value < static_cast<double>(truncated) ? 1 : 0);
}

// The cell that holds a coordinate, or both cells if it is on an edge.
CellRun cells_touching(double coordinate) {
    const std::int64_t below = floor_to_integer(coordinate);
    const double edge = static_cast<double>(below) + 0.5;
    return {below + (coordinate > edge ? 1 : 0), below + (coordinate >= edge ? 1 : 0)};
}

CellRun hull(CellRun a, CellRun b) { return {std::min(a.first, b.first), std::max(a.last, b.last)}; }

bool is_near(double a, double b) { return std::abs(a) <= Grid::farthest_sight && std::abs(b) <= Grid::farthest_sight; }

// The cells from one finite coordinate to another. If either is too large to count cells by, the run has the same
// cells once it is folded.
CellRun cells_between(const GridAxis& axis, double a, double b) {
    if (is_near(a, b)) return hull(cells_touching(a), cells_touching(b));
    if (!axis.wraps || std::abs(a - b) >= axis.size) return {-1, axis.size};
    const double start = axis.wrapped(a);
    return hull(cells_touching(start), cells_touching(start + (b - a)));
}

// A segment that rises in u. It is cut into strips: the rows or columns that lie across u.
class Segment {
public:
    Segment(Point2 a, Point2 b)
        : start_(a.u < b.u ? a : b),
          end_(a.u < b.u ? b : a),
          slope_((end_.v - start_.v) / (end_.u - start_.u)),
          doubt_((std::abs(a.v) + std::abs(b.v) + 1) * 0x1p-48) {}

    // `any_solid(strips, cells)` tests a rectangle. The one around the whole segment is known to fail.
    template <typename Test>
    bool meets_solid(CellRun strips, const Test& any_solid) const {
        return meets_solid(strips, cells_touching(start_.v), cells_touching(end_.v), any_solid);
    }

private:
    template <typename Test>
    bool meets_solid(CellRun strips, CellRun entry, CellRun exit, const Test& any_solid) const {
        if (strips.size() == 1) return true;
        const std::int64_t middle = strips.first + (strips.size() - 1) / 2;
        const CellRun crossing = cells_at(static_cast<double>(middle) + 0.5);
        const CellRun before{strips.first, middle};
        const CellRun after{middle + 1, strips.last};
        return (any_solid(before, hull(entry, crossing)) && meets_solid(before, entry, crossing, any_solid)) ||
               (any_solid(after, hull(crossing, exit)) && meets_solid(after, crossing, exit, any_solid));
    }

    // The cells along v that the segment touches where it crosses `u`.
    CellRun cells_at(double u) const {
        const double v = start_.v + (u - start_.u) * slope_;
        const std::int64_t below = floor_to_integer(v);
        const double edge = static_cast<double>(below) + 0.5;
        if (std::abs(v - edge) > doubt_) {
            const std::int64_t cell = below + (v > edge ? 1 : 0);
            return {cell, cell};
        }
        const int corner_side = orientation(start_, end_, {u, edge});
        return {below + (corner_side < 0 ? 1 : 0), below + (corner_side <= 0 ? 1 : 0)};
    }

    Point2 start_;
    Point2 end_;
    double slope_;
    double doubt_;  // more than the rounding error of a crossing
};

}  // namespace

bool Grid::any_solid(CellRun columns, CellRun rows) const {
    if (x_.holds(columns) && z_.holds(rows)) return count_solid(columns, rows) != 0;
    if ((!x_.wraps && !x_.holds(columns)) || (!z_.wraps && !z_.holds(rows))) return true;
    const std::array<CellRun, 2> folded_columns = x_.fold(columns);
    for (const CellRun some_rows : z_.fold(rows)) {
        for (const CellRun some_columns : folded_columns) {
            if (count_solid(some_columns, some_rows) != 0) return true;
        }
    }
    return false;
}

bool Grid::clear(Vec3 from, Vec3 to) const {
    if (!std::isfinite(from.x) || !std::isfinite(from.z) || !std::isfinite(to.x) || !std::isfinite(to.z)) return false;
    const CellRun columns = cells_between(x_, from.x, to.x);
    const CellRun rows = cells_between(z_, from.z, to.z);
    if (!any_solid(columns, rows)) return true;

    const bool fills_rectangle = from.x == to.x || from.z == to.z;
    if (fills_rectangle || !is_near(from.x, to.x) || !is_near(from.z, to.z)) return false;
    if (std::min(columns.size(), rows.size()) > longest_sight) return false;
    if (columns.size() <= rows.size()) {
        const Segment segment({from.x, from.z}, {to.x, to.z});
        return !segment.meets_solid(columns, [this](CellRun xs, CellRun zs) { return any_solid(xs, zs); });
    }
    const Segment segment({from.z, from.x}, {to.z, to.x});
    return !segment.meets_solid(rows, [this](CellRun zs, CellRun xs) { return any_solid(xs, zs); });
}

}  // namespace cbp::space
