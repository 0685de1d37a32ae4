// Finds the points near a point.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "base/maths.hpp"

namespace cbp::space {

// Points sorted by their cell of a grid over the two widest axes. The grid repeats, so that far outliers cost nothing.
class PointIndex {
public:
    // A cell size of 0 asks for about two points to a cell.
    void build(std::span<const Vec3> points, double cell_size);

    double cell_size() const { return cell_size_; }
    // Whether a search of this radius looks at every point.
    bool covers_all(double radius) const { return !(2 * radius < cell_size_ * std::max(across_.cells, along_.cells)); }

    // The place in `points` of each one within the radius, and perhaps of some a rounding error beyond it.
    std::span<const std::uint32_t> find(Vec3 centre, double radius, std::vector<std::uint32_t>& buffer) const;

private:
    struct Axis {
        double Vec3::* part = &Vec3::x;
        double origin = 0;
        std::int64_t cells = 1;  // a power of two
    };
    struct Entry {
        Vec3 point;
        std::uint32_t place = 0;
    };

    void choose_grid(std::span<const Vec3> points, double cell_size);
    std::int64_t line(const Axis& axis, double coordinate) const;

    Axis across_, along_;
    double cell_size_ = 1;
    double inverse_size_ = 1;
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> cells_;
    std::vector<Entry> entries_;
};

}  // namespace cbp::space
