#include <gtest/gtest.h>

#include <array>

#include "space/grid.hpp"
#include "space/random_map.hpp"

namespace cbp::space {
namespace {

constexpr std::array<std::array<int, 2>, 4> moves_in_tie_order{{{0, -1}, {-1, 0}, {0, 1}, {1, 0}}};

// A plain search of the whole map.
class SlowPaths {
public:
    SlowPaths(const RandomMap& map, Vec3 goal) : map_(map), goal_(goal), steps_(map.width * map.height, -1) {
        std::vector<std::array<int, 3>> queue{{cell_of(goal.x), cell_of(goal.z), 0}};
        for (std::size_t i = 0; i < queue.size(); ++i) {
            const auto [x, z, steps] = queue[i];
            if (map.solid(x, z) || at(x, z) >= 0) continue;
            steps_[map.row(z) * map.width + map.column(x)] = steps;
            for (const auto [dx, dz] : moves_in_tie_order) queue.push_back({x + dx, z + dz, steps + 1});
        }
    }

    int length(Vec3 from) const { return at(cell_of(from.x), cell_of(from.z)); }

    Vec3 step(Vec3 from) const {
        if (length(from) == 0) return goal_;
        for (const auto [dx, dz] : moves_in_tie_order) {
            const int x = cell_of(from.x) + dx;
            const int z = cell_of(from.z) + dz;
            if (at(x, z) == length(from) - 1) return {1.0 * map_.column(x), 0, 1.0 * map_.row(z)};
        }
        return from;
    }

private:
    int at(int x, int z) const { return map_.solid(x, z) ? -1 : steps_[map_.row(z) * map_.width + map_.column(x)]; }

    const RandomMap& map_;
    Vec3 goal_;
    std::vector<int> steps_;
};

Grid open_field(std::size_t side) { return {{side, std::u32string(side, U'.')}, U"#", false, false}; }

TEST(PathFinder, BreaksTiesAndStepsAcrossTheSeam) {
    const Grid grid({U"#######", U"#...#.#", U"..#.#..", U"#...###", U"#####.#"}, U"#", true, false);
    PathFinder paths(grid);
    EXPECT_EQ(paths.length({5, 0, 1}, {3, 0, 3}), 7);
    EXPECT_EQ(paths.step({6, 0, 2}, {3, 0, 3}), (Vec3{0, 0, 2}));
    EXPECT_EQ(paths.step({3, 0, 1}, {1, 0, 3}), (Vec3{2, 0, 1}));
    EXPECT_EQ(paths.step({3, 0, 1}, {3.2, 5, 1}), (Vec3{3.2, 5, 1}));
    EXPECT_EQ(paths.step({5.1, 2, 1}, {5, 0, 4}), (Vec3{5.1, 2, 1}));
    EXPECT_EQ(paths.length({0, 0, 0}, {0, 0, 0}), -1);
}

TEST(PathFinder, AgreesWithAWholeSearchWhateverItsBudget) {
    for (int seed = 0; seed < 120; ++seed) {
        Dice dice(seed);
        const RandomMap map(dice, seed % 2 == 0 ? 5 : 40);
        const Grid grid = map.grid();
        PathFinder paths(grid, std::array<std::size_t, 3>{0, 20'000, PathFinder::default_budget_bytes}[seed % 3]);
        std::vector<Vec3> goals(8);
        std::vector<SlowPaths> expected;
        expected.reserve(goals.size());
        for (Vec3& goal : goals) expected.emplace_back(map, goal = map.point(dice));
        for (int i = 0; i < 100; ++i) {
            const int goal = dice.from_to(0, 7);
            const Vec3 from = map.point(dice);
            ASSERT_EQ(paths.step(from, goals[goal]), expected[goal].step(from)) << "seed " << seed;
            ASSERT_EQ(paths.length(from, goals[goal]), expected[goal].length(from)) << "seed " << seed;
        }
    }
}

TEST(PathFinder, ANearGoalCostsLittleAndOneOutOfReachNothing) {
    const Grid grid = open_field(256);
    PathFinder paths(grid);
    EXPECT_EQ(paths.length({100, 0, 100}, {-5, 0, 0}), -1);
    EXPECT_EQ(paths.remembered_bytes(), 0U);
    EXPECT_EQ(paths.length({100, 0, 100}, {103, 0, 104}), 7);
    EXPECT_LT(paths.remembered_bytes(), 12'000U);
}

TEST(PathFinder, StaysWithinItsBudget) {
    constexpr std::size_t budget = 100'000;
    const Grid grid = open_field(64);
    PathFinder paths(grid, budget);
    for (int x = 0; x < 64; ++x) {
        ASSERT_EQ(paths.length({0, 0, 0}, {1.0 * x, 0, 63}), x + 63);
        ASSERT_LE(paths.remembered_bytes(), budget);
    }
}

}  // namespace
}  // namespace cbp::space
