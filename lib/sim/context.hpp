// What the steps of a tick share.
#pragma once

#include <span>
#include <vector>

#include "sim/outcome.hpp"
#include "sim/tracer.hpp"
#include "sim/workers.hpp"
#include "store/state.hpp"

namespace cbp::sim {

using program::no_id;
using store::Handle;

class Settlement;
class Drain;
class Colliders;

// The values of an `answer` effect.
struct Answer {
    Id world = 0;
    Id values = 0;
};

struct Context {
    Context(const program::Program& compiled, Id world_count, const Tuning& tuning);
    Context(store::State start, const Tuning& tuning);
    ~Context();

    const program::Program& program;
    store::State state;
    Workers workers;
    Tracer tracer;
    std::vector<Outcome> outcomes;

    std::vector<vm::MaskWord> live;  // the worlds that have begun and not ended
    Id live_count = 0;
    std::vector<Id> ending;    // in this tick
    std::vector<Id> ended;     // and not yet collected
    std::vector<Id> grieving;  // the worlds that have graves

    std::uint64_t settlement_cause = 0;  // the event that the code being run follows from, if the engine knows one
    std::vector<Answer> answers;
    std::vector<Word> answer_words;
    std::vector<std::uint64_t> coverage;  // by probe
    std::vector<Verdict> verdicts;

    // These keep their buffers from tick to tick.
    std::unique_ptr<Settlement> settlement;
    std::unique_ptr<Drain> drain;
    std::unique_ptr<Colliders> colliders;

    store::Table& world_table() { return state.tables[program::world_table]; }
    bool is_live(Id world) const { return vm::is_set(live.data(), world); }
    void set_live(Id world, bool lives) {
        live_count = live_count + Id{lives} - Id{is_live(world)};
        vm::put_bit(live.data(), world, lives);
    }
    template <class Visit>
    void for_each_live(Visit visit) {
        vm::for_each_lane(live.data(), static_cast<Id>(live.size()), visit);
    }

    double number(Id world, Id column) const { return state.world_number(world, column); }
    void set(Id world, Id column, double number) { state.set_world_number(world, column, number); }
    double tick(Id world) const { return state.tables[program::world_table].count(program.world.tick, world); }
    double played(Id world) const { return state.tables[program::world_table].count(program.world.played, world); }
    bool is_halted(const store::Table& table, Id row) const {
        return table.shape().halted != no_id && table.smalls(table.shape().halted)[row] != 0;
    }

    // Runs a block of the world's code and applies its effects. A block of no_id does nothing.
    void run_worlds(Id block, const vm::MaskWord* which);
    void run_worlds(Id block, std::span<const Id> worlds);
    // Gives the block's answer, which lasts until the next. Null if it gave none, or the world stopped.
    const Word* ask(Id block, Id world, Id row, const Word* arguments = nullptr);

    // Queues a command at once. It is dropped if the target does not exist.
    void post(const store::Message& message, Handle sender, std::span<const Word> arguments);
    // Stops the world of a command for which there is no room.
    void refuse(const store::Message& message);
    void set_paused(Id world, bool paused, store::Origin origin);
    // Whether the world's entities act.
    void set_playing(Id world, bool playing);
    void fail(Id world, Id check, std::string reason);
    void stop(Id world, Span span, std::string message, Handle entity, std::vector<Note> notes = {});
    void end(Id world);

private:
    bool has_only_lone_entities_;  // so a world's entities are found without its roster
};

}  // namespace cbp::sim
