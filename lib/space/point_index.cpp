#include "space/point_index.hpp"

#include <array>
#include <bit>
#include <numeric>

namespace cbp::space {
namespace {

constexpr double farthest_line = 0x1p40;
constexpr double smallest_cell = 1e-100;
constexpr double largest_cell = 1e100;

}  // namespace

// Truncating makes the cell at the origin twice as wide, and keeps the order of coordinates, which is all that counts.
std::int64_t PointIndex::line(const Axis& axis, double coordinate) const {
    const double cells = (coordinate - axis.origin) * inverse_size_;
    return static_cast<std::int64_t>(std::max(-farthest_line, std::min(cells, farthest_line)));
}

void PointIndex::choose_grid(std::span<const Vec3> points, double cell_size) {
    Vec3 low = points.empty() ? Vec3{} : points[0];
    Vec3 high = low;
    for (const Vec3 point : points) {
        low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
        high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
    }
    const Vec3 extent = high - low;
    std::array parts{&Vec3::x, &Vec3::z, &Vec3::y};
    std::ranges::stable_sort(parts, [&](auto a, auto b) { return extent.*a > extent.*b; });
    const double wide = std::min(extent.*parts[0], largest_cell);
    const double deep = std::min(extent.*parts[1], largest_cell);

    const double count = static_cast<double>(points.size()) + 1;
    if (!(cell_size > 0)) cell_size = std::max(std::sqrt(2 * wide * deep / count), 2 * wide / count);
    cell_size_ = std::clamp(cell_size, smallest_cell, largest_cell);
    inverse_size_ = 1 / cell_size_;

    const auto cells_for = [&](double size, double most) {
        const double wanted = std::max(1.0, std::min(size * inverse_size_ + 1, most));
        return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(wanted)));
    };
    along_ = {parts[1], low.*parts[1], cells_for(deep, std::sqrt(2 * count))};
    across_ = {parts[0], low.*parts[0], cells_for(wide, 2 * count / static_cast<double>(along_.cells))};
}

void PointIndex::build(std::span<const Vec3> points, double cell_size) {
    choose_grid(points, cell_size);
    starts_.assign(across_.cells * along_.cells + 1, 0);
    cells_.resize(points.size());
    for (std::size_t place = 0; place < points.size(); ++place) {
        const std::int64_t column = line(across_, points[place].*across_.part) & (across_.cells - 1);
        const std::int64_t row = line(along_, points[place].*along_.part) & (along_.cells - 1);
        cells_[place] = static_cast<std::uint32_t>(row * across_.cells + column);
        ++starts_[cells_[place]];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    entries_.resize(points.size());
    for (auto place = static_cast<std::uint32_t>(points.size()); place-- > 0;) {
        entries_[--starts_[cells_[place]]] = {points[place], place};
    }
}

std::span<const std::uint32_t> PointIndex::find(Vec3 centre, double radius, std::vector<std::uint32_t>& buffer) const {
    // Squares of tiny distances round to zero, so those count as within any radius.
    const double reach = radius * (1 + 1e-9) + 1e-150;
    const double reach_squared = reach * reach;
    if (buffer.size() < entries_.size()) buffer.resize(entries_.size());
    std::uint32_t* found = buffer.data();
    const auto scan = [&](std::int64_t first_cell, std::int64_t end_cell) {
        const Entry* const end = entries_.data() + starts_[end_cell];
        // Whether a point is near cannot be predicted, so it moves a pointer and is no branch.
        for (const Entry* entry = entries_.data() + starts_[first_cell]; entry != end; ++entry) {
            *found = entry->place;
            found += length_squared(entry->point - centre) <= reach_squared ? 1 : 0;
        }
    };

    const std::int64_t left = line(across_, centre.*across_.part - reach);
    const std::int64_t width = std::min(line(across_, centre.*across_.part + reach) - left + 1, across_.cells);
    const std::int64_t top = line(along_, centre.*along_.part - reach);
    const std::int64_t height = std::min(line(along_, centre.*along_.part + reach) - top + 1, along_.cells);
    const std::int64_t first = left & (across_.cells - 1);
    const std::int64_t overhang = std::max<std::int64_t>(first + width - across_.cells, 0);
    for (std::int64_t step = 0; step < height; ++step) {
        const std::int64_t row = ((top + step) & (along_.cells - 1)) * across_.cells;
        scan(row + first, row + first + width - overhang);
        if (overhang > 0) scan(row, row + overhang);
    }
    return {buffer.data(), found};
}

}  // namespace cbp::space
