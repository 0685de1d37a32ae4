// Lanes, each paired with its candidates.
#pragma once

#include "base/plain_vector.hpp"
#include "store/handle.hpp"

namespace cbp::vm {

struct Pairs {
    // Only the first `size` of each count.
    PlainVector<program::Id> lanes;
    PlainVector<store::Handle> candidates;
    PlainVector<double> distances;  // squared, if the selector measures distance
    program::Id size = 0;

    void make_room(std::size_t more) {
        if (size + more <= lanes.size()) return;
        lanes.resize(2 * (size + more));
        candidates.resize(lanes.size());
        distances.resize(lanes.size());
    }

    void add(program::Id lane, store::Handle candidate, double distance_squared = 0) {
        make_room(1);
        lanes[size] = lane;
        candidates[size] = candidate;
        distances[size++] = distance_squared;
    }
};

}  // namespace cbp::vm
