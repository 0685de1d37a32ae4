// The memory that selectors work in. Each interpreter has its own.
#pragma once

#include <vector>

#include "vm/kernels.hpp"
#include "vm/pairs.hpp"

namespace cbp::vm {

// Of one running selector.
struct Search {
    PlainVector<Asker> askers;
    PlainVector<Id> places;
    Pairs pairs;
};

// Whom the rows of the running batch have found, for the later selectors of its block that look as far or less.
struct Sightings {
    struct Sight {
        std::uint64_t batch = 0;
        Vec3 centre;
        double reach = 0;
        Id kind = 0;
        Id first = 0;
        Id end = 0;
        bool in_order = false;
    };

    void begin_batch() {
        ++batch;
        pairs.size = 0;
    }
    bool is_full() const { return pairs.size > 1U << 20; }

    std::uint64_t batch = 0;
    std::vector<Sight> by_row;
    Pairs pairs;
};

}  // namespace cbp::vm
