#include "space/point_index.hpp"

#include <gtest/gtest.h>

#include <set>

#include "base/random.hpp"

namespace cbp::space {
namespace {

TEST(PointIndex, FindsEveryPointWithinTheRadiusOnce) {
    std::uint64_t state = 7;
    const auto spread = [&](double size) { return (random::draw(state) - 0.5) * size; };
    constexpr std::array sizes{0.0, 1.0, 100.0, 1e6, 1e300};
    for (std::size_t round = 0; round < 250; ++round) {
        const Vec3 extent{sizes[round % 5], sizes[round / 5 % 5], sizes[round / 25 % 5]};
        std::vector<Vec3> points(round % 7 * 30);
        for (Vec3& point : points)
            point = {std::floor(spread(extent.x)), std::floor(spread(extent.y)), spread(extent.z)};
        PointIndex index;
        index.build(points, round % 2 == 0 ? 0 : 3);
        for (std::uint32_t place = 0; place < round % 4 * 3; place += 2) {
            if (place >= points.size()) points.emplace_back();
            const auto moved = std::min(place, static_cast<std::uint32_t>(points.size() - 1));
            index.put(moved, points[moved] = {spread(extent.x), spread(extent.y), spread(extent.z)});
        }

        for (const double radius : {0.0, 1.0, 5.0, 400.0, 1e200}) {
            const Vec3 centre = points.empty() ? Vec3{} : points[round % points.size()] + Vec3{radius, 0, 0};
            const PointIndex::Floats from = index.floats_of(centre);
            std::vector<std::uint32_t> found;
            index.for_each_stretch(centre, centre, radius, [&](std::uint32_t first, std::uint32_t end) {
                for (std::uint32_t entry = first; entry != end; ++entry) {
                    const auto square = [&](std::size_t axis) {
                        const float apart = index.column(axis)[entry] - from[axis];
                        return apart * apart;
                    };
                    if (square(0) + square(1) + square(2) <= PointIndex::bound(from, radius))
                        found.push_back(index.places()[entry]);
                }
            });
            const std::set<std::uint32_t> distinct(found.begin(), found.end());
            ASSERT_EQ(distinct.size(), found.size());
            for (std::uint32_t place = 0; place < points.size(); ++place) {
                const double apart = length_squared(points[place] - centre);
                ASSERT_TRUE(apart > radius * radius || distinct.contains(place)) << round << " " << radius;
                ASSERT_TRUE(length_squared(extent) > 1e5 || apart <= radius * radius * 1.01 + 1e-6 ||
                            !distinct.contains(place));
            }
        }
    }
}

}  // namespace
}  // namespace cbp::space
