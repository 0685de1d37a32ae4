// A random grid, with what a brute-force check needs to know about it.
#pragma once

#include "space/dice.hpp"
#include "space/grid.hpp"

namespace cbp::space {

struct RandomMap {
    RandomMap(Dice& dice, int longest_side)
        : width(dice.from_to(1, longest_side)),
          height(dice.from_to(1, longest_side)),
          wrap_x(dice.chance(0.5)),
          wrap_z(dice.chance(0.5)),
          rows(height, std::u32string(width, U'.')) {
        const double walls = dice.between(0, 0.6) * dice.between(0, 1);
        for (std::u32string& row : rows) {
            for (char32_t& cell : row) cell = dice.chance(walls) ? U'#' : U'.';
        }
    }

    Grid grid() const { return {rows, U"#", wrap_x, wrap_z}; }
    int column(int x) const { return wrap_x ? (x % width + width) % width : x; }
    int row(int z) const { return wrap_z ? (z % height + height) % height : z; }
    bool solid(int x, int z) const {
        return column(x) < 0 || column(x) >= width || row(z) < 0 || row(z) >= height || rows[row(z)][column(x)] == U'#';
    }

    // A multiple of a quarter, so that edges and corners come up often; sometimes outside.
    Vec3 point(Dice& dice) const {
        const int beyond_x = wrap_x ? 6 * width : 2;
        const int beyond_z = wrap_z ? 6 * height : 2;
        return {dice.from_to(-beyond_x, 4 * width - 4 + beyond_x) / 4.0, 0,
                dice.from_to(-beyond_z, 4 * height - 4 + beyond_z) / 4.0};
    }

    int width;
    int height;
    bool wrap_x;
    bool wrap_z;
    std::vector<std::u32string> rows;
};

inline int cell_of(double coordinate) { return static_cast<int>(std::floor(coordinate + 0.5)); }

}  // namespace cbp::space
