#include "space/grid.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>

#include "space/random_map.hpp"

namespace cbp::space {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

Grid cellar() { return {{U"#######", U"#o..#é#", U"..#.#..", U"#...###", U"#####.#"}, U"#", true, false}; }

// Separating axes. Exact, because all coordinates are small multiples of a quarter.
bool segment_meets_cell(Vec3 a, Vec3 b, int x, int z) {
    if (std::max(a.x, b.x) < x - 0.5 || std::min(a.x, b.x) > x + 0.5) return false;
    if (std::max(a.z, b.z) < z - 0.5 || std::min(a.z, b.z) > z + 0.5) return false;
    const Vec3 along = b - a;
    return std::abs(along.x * (z - a.z) - along.z * (x - a.x)) <= (std::abs(along.x) + std::abs(along.z)) / 2;
}

bool slow_clear(const RandomMap& map, Vec3 a, Vec3 b) {
    for (int z = cell_of(std::min(a.z, b.z)) - 1; z <= cell_of(std::max(a.z, b.z)); ++z) {
        for (int x = cell_of(std::min(a.x, b.x)) - 1; x <= cell_of(std::max(a.x, b.x)); ++x) {
            if (map.solid(x, z) && segment_meets_cell(a, b, x, z)) return false;
        }
    }
    return true;
}

std::vector<Vec3> open_cells_within(const RandomMap& map, Vec3 point, double radius) {
    const auto gap = [](double offset, int size, bool wraps) { return wraps ? std::remainder(offset, size) : offset; };
    std::vector<Vec3> cells;
    for (int z = 0; z < map.height; ++z) {
        for (int x = 0; x < map.width; ++x) {
            const Vec3 offset{gap(x - point.x, map.width, map.wrap_x), point.y,
                              gap(z - point.z, map.height, map.wrap_z)};
            if (!map.solid(x, z) && length_squared(offset) <= radius * radius) cells.push_back({1.0 * x, 0, 1.0 * z});
        }
    }
    return cells;
}

TEST(Grid, APointOnAnEdgeIsInTheHigherCell) {
    EXPECT_EQ(cellar().cell({1.4, 9, 0.5}), U'o');
    EXPECT_EQ(cellar().cell({4.5, 0, 1}), U'é');
    EXPECT_EQ(cellar().cell({-2, 0, 1}), U'é');
    EXPECT_EQ(cellar().cell({5, 0, 4.5}), std::nullopt);
    EXPECT_FALSE(cellar().solid({-1, 0, 2}));
    EXPECT_TRUE(cellar().solid({5, 0, 4.5}));
}

TEST(Grid, WrapsOnlyAlongItsWrappingAxes) {
    EXPECT_EQ(cellar().wrapped({7.25, 3, 9}), (Vec3{0.25, 3, 9}));
    EXPECT_EQ(cellar().wrapped({-1, 0, 2}), (Vec3{6, 0, 2}));
    EXPECT_EQ(cellar().wrapped({6.5, 0, 2}), (Vec3{-0.5, 0, 2}));
    EXPECT_LT(cellar().wrapped({std::nextafter(-0.5, -1.0), 0, 2}).x, 6.5);
}

TEST(Grid, SightTellsTouchingACornerFromMissingItByOneBit) {
    const Grid grid({U"...", U".#.", U"..."}, U"#", false, false);
    for (const double x : {0.1, 0.3, 1 / 3.0}) {
        // Both differences are exact, so the line runs through (0.5, 0.5).
        const double far = 1 - x;
        const double near = 1 - far;
        EXPECT_FALSE(grid.clear({near, 0, far}, {far, 0, near}));
        EXPECT_TRUE(grid.clear({std::nextafter(near, 0.0), 0, far}, {far, 0, near}));
        EXPECT_TRUE(grid.clear({far, 0, near}, {std::nextafter(near, 0.0), 0, far}));
        EXPECT_FALSE(grid.clear({std::nextafter(near, 1.0), 0, far}, {far, 0, near}));
    }
}

TEST(Grid, SightAgreesWithTestingEveryCell) {
    for (int seed = 0; seed < 300; ++seed) {
        Dice dice(seed);
        const RandomMap map(dice, 12);
        const Grid grid = map.grid();
        for (int i = 0; i < 100; ++i) {
            const Vec3 a = map.point(dice);
            const Vec3 b = dice.chance(0.05) ? a : map.point(dice);
            ASSERT_EQ(grid.solid(a), map.solid(cell_of(a.x), cell_of(a.z))) << "seed " << seed;
            ASSERT_EQ(grid.cell(grid.wrapped(a)), grid.cell(a)) << "seed " << seed;
            ASSERT_EQ(grid.clear(a, b), slow_clear(map, a, b)) << "seed " << seed;
            ASSERT_EQ(grid.clear(b, a), grid.clear(a, b)) << "seed " << seed;
        }
    }
}

TEST(Grid, SightAlongAnEndlessCorridor) {
    const Grid grid({U"###", U"...", U"...", U"###"}, U"#", true, false);
    EXPECT_TRUE(grid.clear({-1e308, 0, 1}, {1e308, 0, 2}));
    EXPECT_FALSE(grid.clear({-1e308, 0, 1}, {1e308, 0, 2.5}));
}

TEST(Grid, SightIsFollowedUpToItsLimit) {
    const Grid grid({U"..#.", U"....", U"....", U"...."}, U"#", true, true);
    const double last = Grid::longest_sight - 1;
    EXPECT_TRUE(grid.clear({0, 0, 0}, {last, 0, last}));
    EXPECT_FALSE(grid.clear({0, 0, 0}, {last + 1, 0, last + 1}));
}

TEST(Grid, TakesPointsThatAreFarOrNotFinite) {
    for (const bool wraps : {false, true}) {
        const Grid grid({U"..", U".."}, U"#", wraps, wraps);
        PathFinder paths(grid);
        for (const double far : {1e13, -1e300, infinity, -infinity, std::nan("")}) {
            const Vec3 point{far, 0, far};
            const bool inside = wraps && std::isfinite(far);
            EXPECT_EQ(grid.solid(point), !inside);
            EXPECT_EQ(grid.clear(point, point), inside);
            EXPECT_EQ(grid.clear({}, point), inside);
            EXPECT_EQ(grid.random_cell(point, 3, 0.5).has_value(), inside);
            EXPECT_EQ(paths.length({}, point), inside ? 0 : -1);
        }
        EXPECT_EQ(grid.random_cell({}, 1e308, 0.99), (Vec3{1, 0, 1}));
    }
}

TEST(Grid, RandomCellAgreesWithListingEveryCell) {
    for (int seed = 0; seed < 300; ++seed) {
        Dice dice(seed);
        const RandomMap map(dice, 12);
        const Grid grid = map.grid();
        for (int i = 0; i < 40; ++i) {
            const Vec3 point = map.point(dice) + Vec3{0, dice.chance(0.2) ? 1.5 : 0, 0};
            const double radius = dice.from_to(0, 40) / 4.0;
            const double draw = dice.between(0, 1);
            const std::vector<Vec3> cells = open_cells_within(map, point, radius);
            std::optional<Vec3> expected;
            if (!cells.empty()) expected = cells[static_cast<std::size_t>(draw * cells.size())];
            ASSERT_EQ(grid.random_cell(point, radius, draw), expected) << "seed " << seed;
        }
    }
}

}  // namespace
}  // namespace cbp::space
