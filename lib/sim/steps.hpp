// The parts of a tick. Simulation::step puts them in order.
#pragma once

#include <map>
#include <span>
#include <string>

#include "sim/context.hpp"

namespace cbp::sim {

// entity_step.cpp
void run_step(Context& context, const program::Step& step);
using RowsByTable = std::map<Id, std::vector<Id>>;
void run_step(Context& context, const program::Step& step, const RowsByTable& rows);

// creation.cpp
struct Birth {
    Id maker = 0;
    Id world = 0;
    const Word* given = nullptr;
    store::Origin origin;
    std::uint64_t made_before = 0;
};
// Makes them together. Each world's are in creation order. Worlds that are beginning get their variables on the way.
void create(Context& context, std::span<const Birth> births, const vm::MaskWord* beginning = nullptr);

// lifecycle.cpp
struct Death {
    Handle entity = store::none;
    store::Origin origin;
};
// They can be read until the end of the played tick `extra_ticks` + 2 from now. Each world's are in creation order.
void destroy(Context& context, std::span<const Death> deaths, double extra_ticks = 0);
void bury(Context& context, Handle entity, double until);
void forget_the_dead(Context& context);
// Step 7, for all live worlds or for those that have just begun.
void run_requests(Context& context, const vm::MaskWord* worlds);

// scenes.cpp
void start_scene(Context& context, Id world, Id scene);
void switch_scenes(Context& context, Id world);
void exit_scenes(Context& context, Id world);

// input.cpp
void release_timed_keys(Context& context, Id world);
// `ticks` of 0 holds it until it is released.
void hold_key(Context& context, Id world, Id key, double ticks, Span rule);
void release_key(Context& context, Id world, Id key, Span rule);
void run_input(Context& context, Id world);
void fail_unfinished_input(Context& context, Id world);

// independent.cpp
// Plays up to `ticks` ticks of the one world batch by batch, if nothing stands in the way.
void play_independently(Context& context, std::uint64_t ticks);

}  // namespace cbp::sim
