#include "space/path_search.hpp"

#include <algorithm>
#include <utility>

#include "base/random.hpp"

namespace cbp::space {

PathSearch::PathSearch(const Grid& grid, Cell goal)
    : grid_(&grid),
      tiles_across_((grid.x_.size + tile_side - 1) / tile_side),
      tile_starts_(tiles_across_ * ((grid.z_.size + tile_side - 1) / tile_side), 0),
      distances_(tile_cells, unreached),
      frontier_{goal} {
    distance_slot(goal) = 0;
}

std::uint32_t PathSearch::add_tile() {
    const std::size_t start = distances_.size();
    // Plain doubling would leave a search of the whole grid with up to twice the room that it needs.
    if (start == distances_.capacity()) distances_.reserve(std::min(2 * start, (tile_starts_.size() + 1) * tile_cells));
    distances_.resize(start + tile_cells, unreached);
    return static_cast<std::uint32_t>(start);
}

inline std::uint32_t& PathSearch::distance_slot(Cell at) {
    std::uint32_t& start = tile_starts_[tile_of(at)];
    if (start == 0) start = add_tile();
    return distances_[start + place_in_tile(at)];
}

void PathSearch::advance() {
    const std::uint32_t depth = ++depth_;
    next_frontier_.clear();
    for (const Cell at : frontier_) {
#pragma GCC unroll 4
        for (int direction = 0; direction < Grid::direction_count; ++direction) {
            if (!grid_->has_exit(at, direction)) continue;
            const Cell next = grid_->neighbour(at, direction);
            std::uint32_t& slot = distance_slot(next);
            if (slot != unreached) continue;
            slot = depth;
            next_frontier_.push_back(next);
        }
    }
    frontier_.swap(next_frontier_);
}

void PathSearch::extend_to(Cell at) {
    while (distance(at) == unreached) advance();
}

std::size_t PathSearch::bytes() const {
    return sizeof(PathSearch) + (tile_starts_.capacity() + distances_.capacity()) * sizeof(std::uint32_t) +
           (frontier_.capacity() + next_frontier_.capacity()) * sizeof(Cell);
}

const PathSearch& PathCache::search(PathSearch::Cell start, PathSearch::Cell goal) {
    const std::uint64_t goal_key = static_cast<std::uint64_t>(goal.z) << 32 | static_cast<std::uint64_t>(goal.x);
    const auto [found, is_new] = place_of_goal_.try_emplace(goal_key, entries_.size());
    const std::size_t place = found->second;
    if (is_new) {
        entries_.push_back({PathSearch(*grid_, goal), goal_key});
        bytes_ += entries_.back().search.bytes();
    }
    entries_[place].last_use = ++uses_;
    PathSearch& search = entries_[place].search;
    if (search.distance(start) == PathSearch::unreached) {
        bytes_ -= search.bytes();
        search.extend_to(start);
        bytes_ += search.bytes();
    }
    return bytes_ <= budget_bytes_ ? search : entries_[shrink_to_budget(place)].search;
}

// Drops the older of two entries picked at random. Goals come round in the same order each tick, so always dropping
// the oldest would miss every time once there is one goal too many.
std::size_t PathCache::shrink_to_budget(std::size_t kept) {
    const auto pick_other = [&] {
        const std::size_t place = random::mix(++eviction_stream_) % (entries_.size() - 1);
        return place < kept ? place : place + 1;
    };
    while (bytes_ > budget_bytes_ && entries_.size() > 1) {
        const std::size_t one = pick_other();
        const std::size_t another = pick_other();
        const std::size_t dropped = entries_[one].last_use < entries_[another].last_use ? one : another;
        const std::size_t last = entries_.size() - 1;
        bytes_ -= entries_[dropped].search.bytes();
        place_of_goal_.erase(entries_[dropped].goal_key);
        if (dropped != last) {
            entries_[dropped] = std::move(entries_[last]);
            place_of_goal_[entries_[dropped].goal_key] = dropped;
        }
        entries_.pop_back();
        if (kept == last) kept = dropped;
    }
    return kept;
}

}  // namespace cbp::space
