#include "sim/simulation.hpp"

#include <algorithm>

#include "base/prefetch.hpp"
#include "sim/drain.hpp"
#include "sim/draw_list.hpp"
#include "sim/steps.hpp"
#include "store/describe.hpp"

namespace cbp::sim {

using program::Kind;
using program::to_number;

void Simulation::adopt(std::span<const Id> live_worlds) {
    Context& context = context_;
    std::ranges::fill(context.live, 0);
    context.grieving.clear();
    context.ended.clear();
    context.live_count = static_cast<Id>(live_worlds.size());
    for (const Id world : live_worlds) {
        vm::set_bit(context.live.data(), world);
        context.set_playing(world, context.number(world, context.program.world.playing) != 0);
        if (!context.state.worlds[world].graves.empty()) context.grieving.push_back(world);
    }
    for (store::Table& table : context.state.tables) table.renew_copies();
    context.workers.neighbours().forget();
}

void Simulation::count_tick(Id column, const vm::MaskWord* worlds) {
    store::Table& table = context_.world_table();
    const program::WorldColumns& columns = context_.program.world;
    const vm::Kernels& kernels = context_.workers.kernels();
    if (column == columns.played && columns.narrow_played != no_id) {
        if (columns.narrow_played != column)
            kernels.count_up(table.smalls(columns.narrow_played), worlds, table.size());
        for (store::Table& other :
             std::span(context_.state.tables).first(table.size() == 1 ? 0 : context_.state.tables.size())) {
            if (other.shape().played != no_id && other.any_playing())
                kernels.count_up(other.smalls(other.shape().played), other.playing(), other.size());
        }
    }
    if (table.size() == 1) return table.set_count(column, 0, table.count(column, 0) + static_cast<double>(*worlds & 1));
    if (table.shape().columns[column] == program::Width::small)
        return kernels.count_up(table.smalls(column), worlds, table.size());
    const Word one = program::to_word(1);
    kernels.arithmetic_of(program::Op::add)
        .whole(table.words(column), worlds, true, {vm::Stream{table.words(column)}, vm::Stream{&one, true}},
               table.size());
}

void Simulation::step() {
    Context& context = context_;
    const program::Program& program = context.program;
    const vm::MaskWord* playing = context.world_table().playing();
    if (!context.grieving.empty()) forget_the_dead(context);
    if (context.state.texts.needs_sweep()) context.state.sweep_texts();
    count_tick(program.world.tick, context.live.data());
    for (const program::Key& key : program.keys) {
        context.for_each_live([&](Id world) { context.set(world, key.pressed, 0); });
    }

    if (program.can_switch_scenes) context.for_each_live([&](Id world) { switch_scenes(context, world); });
    take_input();
    if (program.world.played != program.world.tick) count_tick(program.world.played, playing);
    ++context.state.steps;
    run_step(context, program.controllers);
    context.run_worlds(program.scene_update, context.live.data());
    if (context.world_table().any_playing()) {
        if (program.can_delay) {
            vm::for_each_lane(playing, static_cast<Id>(context.live.size()),
                              [&](Id world) { deliver_delayed(context, world); });
        }
        run_step(context, program.handle);
        run_step(context, program.update);
        for (const program::Step& step : program.components) run_step(context, step);
    }
    finish_tick(context.live.data());
}

void Simulation::take_input() {
    Context& context = context_;
    const program::Program& program = context.program;
    if (!program.keys.empty()) context.for_each_live([&](Id world) { release_timed_keys(context, world); });
    if (!program.input.empty()) context.for_each_live([&](Id world) { run_input(context, world); });
    if (context.workers.host() != nullptr) context.workers.host()->take_input();
    context.run_worlds(program.scene_keys, context.live.data());
    if (!program.can_pause) return;
    context.for_each_live([&](Id world) {
        const bool plays = context.number(world, program.world.paused) == 0;
        context.set(world, program.world.was_paused, 1 - context.number(world, program.world.playing));
        context.set(world, program.world.playing, plays ? 1 : 0);
        context.set_playing(world, plays);
    });
}

// Steps 7 to 9. A world that has stopped on the way may still run code, but its effects are ignored.
void Simulation::finish_tick(const vm::MaskWord* worlds) {
    Context& context = context_;
    run_requests(context, worlds);
    if (context.program.scenery.on_screen_is_read) {
        vm::for_each_lane(worlds, static_cast<Id>(context.live.size()),
                          [&](Id world) { update_on_screen(context, world); });
    }
    const bool is_tick_zero = worlds == beginning_.data();
    if (!is_tick_zero) context.run_worlds(context.program.scene_render, worlds);
    context.run_worlds(context.program.check, worlds);
    if (conclusions_ == Conclusions::at_once) conclude();
    if (conclusions_ == Conclusions::gathered) gather_ending();
}

void Simulation::gather_ending() {
    gathered_.resize(context_.live.size());
    for (const Id world : context_.ending) {
        if (!context_.is_live(world)) continue;
        context_.set_live(world, false);
        context_.set_playing(world, false);
        vm::set_bit(gathered_.data(), world);
        ++gathered_count_;
    }
    context_.ending.clear();
}

// What only a world's end and beginning touch has long left the cache.
void Simulation::wake_gathered() {
    Context& context = context_;
    vm::for_each_lane(gathered_.data(), static_cast<Id>(gathered_.size()), [&](Id world) {
        context.ending.push_back(world);
        prefetch(&context.outcomes[world]);
        prefetch(&context.state.worlds[world].seed);
    });
    for (const Id world : context.ending) {
        prefetch(context.outcomes[world].metrics.data(), context.outcomes[world].metrics.capacity());
        context.set_live(world, true);
        context.set_playing(world,
                            !context.program.can_pause || context.number(world, context.program.world.playing) != 0);
    }
    std::ranges::fill(gathered_, 0);
    gathered_count_ = 0;
}

void Simulation::conclude() {
    Context& context = context_;
    if (gathered_count_ != 0) wake_gathered();
    if (context.ending.empty()) return;
    if (!context.program.input.empty()) {
        for (const Id world : context.ending) fail_unfinished_input(context, world);
    }
    context.answers.clear();
    context.answer_words.clear();
    context.run_worlds(context.program.conclude, context.ending);
    for (const Answer& answer : context.answers) read_metrics(answer);
    for (const Id world : context.ending) {
        if (!context.program.scenes.empty()) exit_scenes(context, world);
        context.end(world);
    }
    context.ending.clear();
}

void Simulation::read_metrics(const Answer& answer) {
    std::vector<MetricValue>& metrics = context_.outcomes[answer.world].metrics;
    const Word* words = context_.answer_words.data() + answer.values;
    metrics.reserve(context_.program.metrics.size());
    for (const program::Metric& metric : context_.program.metrics) {
        const bool has_value = *words++ != 0;
        const Word* at = std::exchange(words, words + metric.type.width());
        switch (has_value ? metric.type.kind : Kind::unknown) {
        case Kind::unknown: metrics.emplace_back(); break;
        case Kind::number: metrics.emplace_back(to_number(*at)); break;
        case Kind::boolean: metrics.emplace_back(*at != 0); break;
        case Kind::vec: metrics.emplace_back(Vec3{to_number(at[0]), to_number(at[1]), to_number(at[2])}); break;
        default:
            store::append_value(metrics.emplace_back().emplace<std::string>(), context_.state, metric.type, at,
                                store::Quoting::bare);
        }
    }
}

void Simulation::run(std::uint64_t ticks) {
    // Its first ticks may have to empty the queues, and its last is an ordinary one, which ends the run.
    while (ticks > 0 && any_live() && context_.ending.empty()) {
        if (context_.program.rows_are_independent) {
            const std::uint64_t before = tick(0);
            const std::uint64_t left = std::max(context_.program.duration, before + 1) - before;
            play_independently(context_, std::min(ticks, left) - 1);
            ticks -= tick(0) - before;
        }
        if (any_live()) step();
        --ticks;
    }
}

}  // namespace cbp::sim
