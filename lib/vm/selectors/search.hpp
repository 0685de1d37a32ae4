// The memory that one running selector works in.
#pragma once

#include "vm/selectors/neighbours.hpp"

namespace cbp::vm {

struct Search {
    PlainVector<Asker> askers;
    PlainVector<Id> by_world, spare;
    Places places;
    Pairs pairs;
};

}  // namespace cbp::vm
