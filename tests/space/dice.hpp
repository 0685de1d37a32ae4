// Seeded choices for the property tests.
#pragma once

#include <cstdint>

#include "base/maths.hpp"
#include "base/random.hpp"

namespace cbp::space {

class Dice {
public:
    explicit Dice(std::uint64_t seed) : state_(random::mix(seed)) {}

    double between(double low, double high) { return low + (high - low) * random::draw(state_); }
    int from_to(int first, int last) { return first + static_cast<int>(between(0, last - first + 1)); }
    bool chance(double probability) { return between(0, 1) < probability; }
    Vec3 vec(double low, double high) { return {between(low, high), between(low, high), between(low, high)}; }

private:
    std::uint64_t state_;
};

}  // namespace cbp::space
