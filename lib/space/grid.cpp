#include "space/grid.hpp"

#include <algorithm>
#include <utility>

namespace cbp::space {

Grid::Grid(std::vector<std::u32string> rows, const std::u32string& solid, bool wrap_x, bool wrap_z)
    : x_{static_cast<std::int32_t>(rows.front().size()), wrap_x},
      z_{static_cast<std::int32_t>(rows.size()), wrap_z},
      rows_(std::move(rows)) {
    sum_solid_cells(solid);
    find_exits();
    label_regions();
}

void Grid::sum_solid_cells(std::u32string solid) {
    std::sort(solid.begin(), solid.end());
    const std::size_t stride = x_.size + 1;
    solid_before_.assign(stride * (z_.size + 1), 0);
    for (std::int32_t z = 0; z < z_.size; ++z) {
        std::uint32_t in_row = 0;
        for (std::int32_t x = 0; x < x_.size; ++x) {
            in_row += std::binary_search(solid.begin(), solid.end(), rows_[z][x]) ? 1 : 0;
            solid_before_[(z + 1) * stride + x + 1] = solid_before_[z * stride + x + 1] + in_row;
        }
    }
}

void Grid::find_exits() {
    exits_.assign(static_cast<std::size_t>(x_.size) * z_.size, 0);
    for (std::int32_t z = 0; z < z_.size; ++z) {
        for (std::int32_t x = 0; x < x_.size; ++x) {
            const std::array<bool, direction_count> stays_inside{
                z_.wraps || z > 0, x_.wraps || x > 0, z_.wraps || z + 1 < z_.size, x_.wraps || x + 1 < x_.size};
            for (int direction = 0; direction < direction_count; ++direction) {
                if (stays_inside[direction] && is_open(neighbour({x, z}, direction))) {
                    exits_[index({x, z})] |= 1 << direction;
                }
            }
        }
    }
}

// Knowing the regions up front spares a search of the whole map for each goal that cannot be reached.
void Grid::label_regions() {
    regions_.assign(exits_.size(), no_region);
    std::uint32_t region = no_region;
    std::vector<Cell> pending;
    const auto visit = [&](Cell at) {
        if (regions_[index(at)] != no_region) return;
        regions_[index(at)] = region;
        pending.push_back(at);
    };
    for (std::int32_t z = 0; z < z_.size; ++z) {
        for (std::int32_t x = 0; x < x_.size; ++x) {
            if (regions_[index({x, z})] != no_region || !is_open({x, z})) continue;
            ++region;
            visit({x, z});
            while (!pending.empty()) {
                const Cell at = pending.back();
                pending.pop_back();
                for (int direction = 0; direction < direction_count; ++direction) {
                    if (has_exit(at, direction)) visit(neighbour(at, direction));
                }
            }
        }
    }
}

std::optional<char32_t> Grid::cell(Vec3 point) const {
    const std::optional<Cell> at = locate(point);
    if (!at) return std::nullopt;
    return rows_[at->z][at->x];
}

bool Grid::solid(Vec3 point) const {
    const std::optional<Cell> at = locate(point);
    return !at || regions_[index(*at)] == no_region;
}

Vec3 Grid::wrapped(Vec3 point) const { return {x_.wrapped(point.x), point.y, z_.wrapped(point.z)}; }

}  // namespace cbp::space
