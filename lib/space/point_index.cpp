#include "space/point_index.hpp"

#include <bit>
#include <limits>
#include <numeric>

namespace cbp::space {
namespace {

constexpr double smallest_cell = 1e-100;
constexpr double largest_cell = 1e100;
constexpr double row_in_reaches = 2.2;
constexpr double most_columns_in_a_row_height = 6;
constexpr double most_cells_a_point = 4;

}  // namespace

void PointIndex::choose_grid(std::span<const Vec3> points, double usual_reach) {
    middle_ = points.empty() ? Vec3{} : points[points.size() / 2];
    Vec3 low = middle_;
    Vec3 high = middle_;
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
    const double sparse_cell = std::max(std::sqrt(2 * wide * deep / count), 2 * wide / count);
    const double height =
        std::clamp(usual_reach > 0 ? usual_reach * row_in_reaches : sparse_cell, smallest_cell, largest_cell);
    const auto axis = [&](double Vec3::* part, double size, double cell, double most) {
        const double wanted = std::max(2.0, std::min(size / cell + 1, most));
        return Axis{part, low.*part, cell, 1 / cell,
                    static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(wanted)))};
    };
    along_ = axis(parts[1], deep, height, std::sqrt(2 * count));
    const double in_a_row = count / (deep / height + 1);
    const double width = std::clamp(wide / in_a_row, height / most_columns_in_a_row_height, height);
    across_ = axis(parts[0], wide, width, most_cells_a_point * count / static_cast<double>(along_.cells));
}

void PointIndex::resize(std::size_t entries) {
    size_ = entries;
    for (std::vector<float>& column : columns_) column.resize(entries + padding);
    places_.resize(entries + padding);
}

inline void PointIndex::write(std::uint32_t entry, std::uint32_t place, Vec3 point) {
    const Floats floats = floats_of(point);
    for (std::size_t axis = 0; axis < 3; ++axis) columns_[axis][entry] = floats[axis];
    places_[entry] = place;
    entries_[place] = entry;
}

void PointIndex::build(std::span<const Vec3> points, double usual_reach) {
    choose_grid(points, usual_reach);
    starts_.assign(across_.cells * along_.cells + 1, 0);
    // For now it holds each point's cell.
    entries_.resize(points.size());
    for (std::size_t place = 0; place < points.size(); ++place) ++starts_[entries_[place] = cell_of(points[place])];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    resize(points.size());
    for (auto place = static_cast<std::uint32_t>(points.size()); place-- > 0;)
        write(--starts_[entries_[place]], place, points[place]);
}

void PointIndex::put(std::uint32_t place, Vec3 point) {
    if (place == entries_.size()) {
        entries_.emplace_back();
    } else {
        // No distance from it is within any bound.
        columns_[0][entries_[place]] = std::numeric_limits<float>::infinity();
    }
    resize(size_ + 1);
    write(static_cast<std::uint32_t>(size_ - 1), place, point);
}

}  // namespace cbp::space
