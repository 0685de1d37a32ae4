// A constant map of square cells, with sight lines and paths over it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/maths.hpp"
#include "space/grid_axis.hpp"

namespace cbp::space {

// Every function accepts any point, even one that is far outside or not finite.
class Grid {
public:
    // The rows are of one length, and neither they nor the list is empty.
    Grid(std::vector<std::u32string> rows, const std::u32string& solid, bool wrap_x, bool wrap_z);

    // Nothing for a point that is outside.
    std::optional<char32_t> cell(Vec3 point) const;
    bool solid(Vec3 point) const;
    // Changes only the coordinates along which the grid wraps.
    Vec3 wrapped(Vec3 point) const;
    // Exact, and the same in both directions. A grid that wraps repeats without end, and the segment is followed as
    // given, not the short way round. One that exceeds the limits below is clear only if its bounding rectangle is.
    bool clear(Vec3 from, Vec3 to) const;
    // `draw` is in [0, 1). Nothing if no open cell's centre is within the radius. Centres have a height of 0, and
    // distances are taken the short way round.
    std::optional<Vec3> random_cell(Vec3 point, double radius, double draw) const;

    static constexpr double farthest_sight = 1e12;          // as a coordinate
    static constexpr std::int64_t longest_sight = 100'000;  // in rows or in columns, whichever are fewer

private:
    friend class PathFinder;
    friend class PathSearch;

    struct Cell {
        std::int32_t x = 0;
        std::int32_t z = 0;

        bool operator==(const Cell&) const = default;
    };

    // In the order that breaks ties between paths.
    enum Direction : std::uint8_t { minus_z, minus_x, plus_z, plus_x, direction_count };

    static constexpr std::uint32_t no_region = 0;

    std::optional<Cell> locate(Vec3 point) const {
        const Cell found{x_.cell_at(point.x), z_.cell_at(point.z)};
        if (found.x == GridAxis::outside || found.z == GridAxis::outside) return std::nullopt;
        return found;
    }
    std::size_t index(Cell at) const { return static_cast<std::size_t>(at.z) * x_.size + at.x; }
    bool has_exit(Cell at, int direction) const { return (exits_[index(at)] >> direction & 1) != 0; }
    // Always wraps; `has_exit` says whether the step can be taken.
    Cell neighbour(Cell at, int direction) const {
        switch (direction) {
        case minus_z: return {at.x, (at.z == 0 ? z_.size : at.z) - 1};
        case minus_x: return {(at.x == 0 ? x_.size : at.x) - 1, at.z};
        case plus_z: return {at.x, at.z + 1 == z_.size ? 0 : at.z + 1};
        default: return {at.x + 1 == x_.size ? 0 : at.x + 1, at.z};
        }
    }

    // The runs are within the grid, or empty.
    std::uint32_t count_solid(CellRun columns, CellRun rows) const {
        const std::size_t stride = x_.size + 1;
        const std::uint32_t* above = &solid_before_[rows.first * stride];
        const std::uint32_t* below = &solid_before_[(rows.last + 1) * stride];
        return below[columns.last + 1] - below[columns.first] - above[columns.last + 1] + above[columns.first];
    }
    bool any_solid(CellRun columns, CellRun rows) const;

    void sum_solid_cells(std::u32string solid);
    void find_exits();
    void label_regions();
    bool is_open(Cell at) const { return count_solid({at.x, at.x}, {at.z, at.z}) == 0; }

    GridAxis x_;
    GridAxis z_;
    std::vector<std::u32string> rows_;
    std::vector<std::uint32_t> solid_before_;  // for each corner, the solid cells of lower x and z
    std::vector<std::uint8_t> exits_;          // for each cell, a bit for each direction that leads to an open one
    std::vector<std::uint32_t> regions_;       // equal for cells that a path joins; `no_region` for solid ones
};

class PathCache;

// Shortest four-way paths. It remembers recent searches, within a fixed budget of memory, so each thread has its own.
// No path starts or ends in a solid cell.
class PathFinder {
public:
    static constexpr std::size_t default_budget_bytes = std::size_t{128} << 20;

    // The grid must outlive it. The budget changes only the speed; the search in use is kept even if it is larger.
    explicit PathFinder(const Grid& grid, std::size_t budget_bytes = default_budget_bytes);
    PathFinder(PathFinder&&) noexcept;
    PathFinder& operator=(PathFinder&&) noexcept;
    ~PathFinder();

    // -1 if there is no path.
    double length(Vec3 from, Vec3 to);
    // The centre of the next cell, which is inside the grid; `to` in its own cell; `from` if there is no path.
    Vec3 step(Vec3 from, Vec3 to);

    std::size_t remembered_bytes() const;

private:
    struct Ends {
        Grid::Cell start;
        Grid::Cell goal;
    };
    std::optional<Ends> joined_ends(Vec3 from, Vec3 to) const;

    const Grid* grid_;
    std::unique_ptr<PathCache> cache_;
};

}  // namespace cbp::space
