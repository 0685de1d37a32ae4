// One program running in any number of worlds, which advance together and cannot affect each other.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/context.hpp"

namespace cbp::sim {

struct Beginning {
    Id world = 0;
    std::uint64_t seed = 0;
    std::span<const double> params;  // for Program::varying_params
};

class Simulation {
public:
    // The program must outlive it.
    Simulation(const program::Program& program, Id worlds, const Tuning& tuning) : context_(program, worlds, tuning) {}
    // No world is live until adopt() says so.
    Simulation(store::State state, const Tuning& tuning) : context_(std::move(state), tuning) {}

    // Plays tick 0 of these worlds. Between ticks any world may be begun, or begun again.
    void begin(std::span<const Beginning> beginnings);
    // Plays a tick of every live world.
    void step();
    // Plays until no world is live, or this many ticks have passed.
    void run(std::uint64_t ticks);

    // A world's last tick ends with `finally`, the metrics and the scene's exit. To look at it or save it before
    // those, hold them back, and call conclude() afterwards.
    void hold_conclusions(bool hold) { holds_conclusions_ = hold; }
    void conclude();

    // Goes on from a state of the same program that was put in place of this one's, in which these worlds are live.
    void adopt(std::span<const Id> live_worlds);

    bool is_live(Id world) const { return context_.is_live(world); }
    bool any_live() const { return context_.live_count != 0; }
    std::uint64_t tick(Id world) const { return static_cast<std::uint64_t>(context_.tick(world)); }

    Context& context() { return context_; }
    const Context& context() const { return context_; }

private:
    void count_tick(Id column, const vm::MaskWord* worlds);
    void take_input();
    void finish_tick(const vm::MaskWord* worlds);
    void read_metrics(const Answer& answer);

    Context context_;
    std::vector<vm::MaskWord> beginning_;
    bool holds_conclusions_ = false;
};

}  // namespace cbp::sim
