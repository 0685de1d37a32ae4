// Which spheres and boxes touch.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "space/body.hpp"
#include "space/body_tree.hpp"

namespace cbp::space {

struct Contact {
    std::uint32_t seeker = 0;
    std::uint32_t target = 0;
};

// Keeps its buffers from one search to the next.
class ContactFinder {
public:
    // Appends each pair that touches, in no set order. Gives up and returns false once `contacts` exceeds `most`.
    // A body that is in both lists touches itself. The search takes about half as long if the lists are equal.
    bool find(std::span<const Body> seekers, std::span<const Body> targets, std::vector<Contact>& contacts,
              std::size_t most);

private:
    BodyTree seeker_tree_;
    BodyTree target_tree_;
};

}  // namespace cbp::space
