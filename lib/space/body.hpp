// The shapes that colliders have.
#pragma once

#include <algorithm>
#include <cmath>

#include "base/maths.hpp"

namespace cbp::space {

struct Body {
    Vec3 centre;
    Vec3 half_size;  // of an axis-aligned box; a sphere's radius is its x
    bool is_box = false;

    bool operator==(const Body&) const = default;
};

// Just touching counts. The order of the two does not matter.
inline bool touches(const Body& a, const Body& b) {
    const Vec3 offset = a.centre - b.centre;
    if (!a.is_box && !b.is_box) {
        const double reach = a.half_size.x + b.half_size.x;
        return length_squared(offset) <= reach * reach;
    }
    const Vec3 apart{std::abs(offset.x), std::abs(offset.y), std::abs(offset.z)};
    if (a.is_box && b.is_box) {
        const Vec3 reach = a.half_size + b.half_size;
        return apart.x <= reach.x && apart.y <= reach.y && apart.z <= reach.z;
    }
    const Vec3 gap = apart - (a.is_box ? a : b).half_size;
    const double radius = (a.is_box ? b : a).half_size.x;
    return length_squared({std::max(gap.x, 0.0), std::max(gap.y, 0.0), std::max(gap.z, 0.0)}) <= radius * radius;
}

}  // namespace cbp::space
