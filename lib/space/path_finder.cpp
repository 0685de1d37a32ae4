#include "space/grid.hpp"
#include "space/path_search.hpp"

namespace cbp::space {

PathFinder::PathFinder(const Grid& grid, std::size_t budget_bytes)
    : grid_(&grid), cache_(std::make_unique<PathCache>(grid, budget_bytes)) {}
PathFinder::PathFinder(PathFinder&&) noexcept = default;
PathFinder& PathFinder::operator=(PathFinder&&) noexcept = default;
PathFinder::~PathFinder() = default;

std::optional<PathFinder::Ends> PathFinder::joined_ends(Vec3 from, Vec3 to) const {
    const std::optional<Grid::Cell> start = grid_->locate(from);
    const std::optional<Grid::Cell> goal = grid_->locate(to);
    if (!start || !goal) return std::nullopt;
    const std::uint32_t region = grid_->regions_[grid_->index(*start)];
    if (region == Grid::no_region || region != grid_->regions_[grid_->index(*goal)]) return std::nullopt;
    return Ends{*start, *goal};
}

double PathFinder::length(Vec3 from, Vec3 to) {
    const std::optional<Ends> ends = joined_ends(from, to);
    if (!ends) return -1;
    if (ends->start == ends->goal) return 0;
    return cache_->search(ends->start, ends->goal).distance(ends->start);
}

Vec3 PathFinder::step(Vec3 from, Vec3 to) {
    const std::optional<Ends> ends = joined_ends(from, to);
    if (!ends) return from;
    if (ends->start == ends->goal) return to;
    const PathSearch& search = cache_->search(ends->start, ends->goal);
    const std::uint32_t distance = search.distance(ends->start);
    const auto leads_closer = [&](int direction) {
        return grid_->has_exit(ends->start, direction) &&
               search.distance(grid_->neighbour(ends->start, direction)) < distance;
    };
    int direction = 0;
    while (!leads_closer(direction)) ++direction;
    const Grid::Cell next = grid_->neighbour(ends->start, direction);
    return {static_cast<double>(next.x), 0, static_cast<double>(next.z)};
}

std::size_t PathFinder::remembered_bytes() const { return cache_->bytes(); }

}  // namespace cbp::space
