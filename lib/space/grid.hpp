// A constant map of square cells, with sight lines and paths over it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/maths.hpp"

namespace cbp::space {

// Every function accepts any point, even one that is far outside or not finite.
class Grid {
public:
    // The rows are of one length, and neither they nor the list is empty.
    Grid(std::vector<std::u32string> rows, const std::u32string& solid, bool wrap_x, bool wrap_z);

    // Nothing for a point that is outside.
    std::optional<char32_t> cell(Vec3 point) const;
    bool solid(Vec3 point) const;
    Vec3 wrapped(Vec3 point) const;
    bool clear(Vec3 from, Vec3 to) const;
    // `draw` is in [0, 1). Nothing if no open cell's centre is within the radius.
    std::optional<Vec3> random_cell(Vec3 point, double radius, double draw) const;

private:
};

// Shortest four-way paths. It remembers recent searches, within a fixed budget of memory, so each thread has its own.
class PathFinder {
public:
    // The grid must outlive it.
    explicit PathFinder(const Grid& grid);

    double length(Vec3 from, Vec3 to);
    Vec3 step(Vec3 from, Vec3 to);

private:
};

}  // namespace cbp::space
