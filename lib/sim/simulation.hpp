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

    // A world's last tick ends with `finally`, the metrics and the scene's exit. They can be left to conclude().
    enum class Conclusions {
        at_once,
        held,      // to look at the world or save it first; no tick may be played meanwhile
        gathered,  // to conclude many worlds together; they stand still while the others play on
    };
    void set_conclusions(Conclusions when) { conclusions_ = when; }
    std::size_t gathered() const { return gathered_count_; }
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
    void gather_ending();
    void wake_gathered();
    void read_metrics(const Answer& answer);

    Context context_;
    std::vector<vm::MaskWord> beginning_;
    std::vector<vm::MaskWord> has_cast_;  // the worlds whose fixed cast has been made
    Conclusions conclusions_ = Conclusions::at_once;
    std::vector<vm::MaskWord> gathered_;
    std::size_t gathered_count_ = 0;
};

}  // namespace cbp::sim
