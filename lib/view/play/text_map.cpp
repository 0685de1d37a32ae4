#include "view/play/text_map.hpp"

#include <algorithm>
#include <cmath>

namespace cbp::view {
namespace {

constexpr double columns_a_row = 2;  // that make a square
constexpr double least_reach = 4;    // from the middle, without a grid

}  // namespace

TextMap::TextMap(const engine::Compiled& compiled) : grids_(compiled.program.grids) {
    for (const model::Grid& grid : compiled.model.grids) {
        include({});
        include({static_cast<double>(grid.rows[0].size() - 1), 0, static_cast<double>(grid.rows.size() - 1)});
    }
}

std::vector<std::string> TextMap::draw(const std::vector<Mark>& marks, std::size_t columns, std::size_t rows) const {
    if (grids_.empty() && bounds_.min == bounds_.max) return {};
    const double margin = grids_.empty() ? least_reach : 0;
    const Vec3 corner{std::floor(bounds_.min.x - margin + 0.5) - 0.5, 0,
                      std::floor(bounds_.min.z - margin + 0.5) - 0.5};
    const double width = std::floor(bounds_.max.x + margin + 0.5) + 0.5 - corner.x;
    const double depth = std::floor(bounds_.max.z + margin + 0.5) + 0.5 - corner.z;
    if (columns == 0 || rows == 0 || !(width > 0 && depth > 0 && std::isfinite(width + depth))) return {};
    // In world units a row; a whole number keeps a grid's cells even.
    const double scale =
        std::ceil(std::max(width * columns_a_row / static_cast<double>(columns), depth / static_cast<double>(rows)));
    std::vector<std::string> picture(
        static_cast<std::size_t>(std::ceil(depth / scale)),
        std::string(static_cast<std::size_t>(std::ceil(width / scale * columns_a_row)), ' '));
    for (std::size_t row = 0; row < picture.size(); ++row) {
        for (std::size_t column = 0; column < picture[row].size(); ++column) {
            const Vec3 point =
                corner +
                Vec3{(static_cast<double>(column) + 0.5) / columns_a_row, 0, static_cast<double>(row) + 0.5} * scale;
            const auto is_wall = [&](const space::Grid& grid) { return grid.cell(point) && grid.solid(point); };
            picture[row][column] = std::ranges::any_of(grids_, is_wall) ? '#' : column % 2 == 1 ? '.' : ' ';
        }
    }
    for (auto mark = marks.rbegin(); mark != marks.rend(); ++mark) {
        const double column = (mark->position.x - corner.x) / scale * columns_a_row;
        const double row = (mark->position.z - corner.z) / scale;
        if (row >= 0 && row < static_cast<double>(picture.size()) && column >= 0 &&
            column < static_cast<double>(picture[0].size()))
            picture[static_cast<std::size_t>(row)][static_cast<std::size_t>(column)] = mark->letter;
    }
    return picture;
}

}  // namespace cbp::view
