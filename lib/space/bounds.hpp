// Axis-aligned boxes given by their corners.
#pragma once

#include <algorithm>
#include <limits>

#include "base/maths.hpp"

namespace cbp::space {

// Starts empty.
struct Bounds {
    static constexpr double infinity = std::numeric_limits<double>::infinity();

    Vec3 min{infinity, infinity, infinity};
    Vec3 max{-infinity, -infinity, -infinity};

    bool operator==(const Bounds&) const = default;

    void include(const Bounds& other) {
        min = {std::min(min.x, other.min.x), std::min(min.y, other.min.y), std::min(min.z, other.min.z)};
        max = {std::max(max.x, other.max.x), std::max(max.y, other.max.y), std::max(max.z, other.max.z)};
    }
    void include(Vec3 point) { include({point, point}); }
};

inline bool is_finite(Vec3 v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

}  // namespace cbp::space
