// Checks a world that came from outside.
#pragma once

#include "sim/context.hpp"

namespace cbp::sim {

// Whether every number that the engine uses as an index or a count is in range.
bool is_sound(Context& context, Id world);

}  // namespace cbp::sim
