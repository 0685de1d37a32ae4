// Breadth-first searches outwards from goals, which go only as far as they have been asked to.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "space/grid.hpp"

namespace cbp::space {

// Distances are kept in square tiles that are made as the search enters them, so a short search is also a small one.
class PathSearch {
public:
    using Cell = Grid::Cell;
    static constexpr std::uint32_t unreached = UINT32_MAX;

    PathSearch(const Grid& grid, Cell goal);

    // Steps to the goal, or `unreached`. If a cell is reached, so are all that are no farther.
    std::uint32_t distance(Cell at) const { return distances_[tile_starts_[tile_of(at)] + place_in_tile(at)]; }
    // A path must join the cell to the goal.
    void extend_to(Cell at);
    std::size_t bytes() const;

private:
    static constexpr std::uint32_t tile_side = 16;
    static constexpr std::uint32_t tile_cells = tile_side * tile_side;

    std::size_t tile_of(Cell at) const {
        return static_cast<std::uint32_t>(at.z) / tile_side * tiles_across_ +
               static_cast<std::uint32_t>(at.x) / tile_side;
    }
    static std::uint32_t place_in_tile(Cell at) {
        return static_cast<std::uint32_t>(at.z) % tile_side * tile_side + static_cast<std::uint32_t>(at.x) % tile_side;
    }
    std::uint32_t add_tile();
    std::uint32_t& distance_slot(Cell at);
    void advance();

    const Grid* grid_;
    std::size_t tiles_across_;
    std::vector<std::uint32_t> tile_starts_;  // tiles not yet entered share the first, which stays unreached
    std::vector<std::uint32_t> distances_;
    std::vector<Cell> frontier_;  // the cells at `depth_`
    std::vector<Cell> next_frontier_;
    std::uint32_t depth_ = 0;
};

class PathCache {
public:
    PathCache(const Grid& grid, std::size_t budget_bytes) : grid_(&grid), budget_bytes_(budget_bytes) {}

    // A search from `goal` that has reached `start`, valid until the next call. A path must join the two.
    const PathSearch& search(PathSearch::Cell start, PathSearch::Cell goal);
    std::size_t bytes() const { return bytes_; }

private:
    struct Entry {
        PathSearch search;
        std::uint64_t goal_key = 0;
        std::uint64_t last_use = 0;
    };

    // Returns the new place of the entry at `kept`.
    std::size_t shrink_to_budget(std::size_t kept);

    const Grid* grid_;
    std::size_t budget_bytes_;
    std::size_t bytes_ = 0;
    std::uint64_t uses_ = 0;
    std::uint64_t eviction_stream_ = 0;
    std::vector<Entry> entries_;
    std::unordered_map<std::uint64_t, std::size_t> place_of_goal_;
};

}  // namespace cbp::space
