// Which spheres and boxes touch.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/maths.hpp"

namespace cbp::space {

struct Body {
    Vec3 centre;
    Vec3 half_size;  // of an axis-aligned box; a sphere's radius is its x
    bool is_box = false;
};

// Just touching counts.
bool touches(const Body& a, const Body& b);

struct Contact {
    std::uint32_t seeker = 0;
    std::uint32_t target = 0;
};

// Keeps its buffers from one search to the next.
class ContactFinder {
public:
    // Appends each pair that touches, in no set order. Gives up and returns false once `contacts` exceeds `most`.
    bool find(std::span<const Body> seekers, std::span<const Body> targets, std::vector<Contact>& contacts,
              std::size_t most);

private:
};

}  // namespace cbp::space
