// What can be read off the entities of one shape, for showing them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "store/state.hpp"
#include "view/record/tracks.hpp"

namespace cbp::view {

struct Gauge {
    Topic topic = Topic::value;
    std::string name;
    std::function<std::string(const store::State&, store::Handle)> read;  // as JSON
    // All that `read` depends on. Comparing these costs far less than reading.
    std::vector<program::Id> smalls;
    std::vector<program::Operand> words;
};

// The program must outlive them. The world's are read from store::none.
std::vector<Gauge> gauges_of(const program::Program& program, program::Id table);

// Null if the shape has no Transform.
const program::Slot* position_slot(const program::Shape& shape);
Vec3 vec_in(const store::State& state, store::Handle entity, const program::Slot& slot);
// The active innermost states, as the trace lists them.
std::string active_states(const store::State& state, store::Handle entity, const program::MachineLayout& machine);
// The scene, and after a comma the one that is open above it.
std::string active_scenes(const store::State& state);
std::string value_text(const store::State& state, store::Handle entity, const program::Slot& slot);

}  // namespace cbp::view
