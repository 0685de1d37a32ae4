#include "sim/simulation.hpp"

#include <algorithm>

#include "base/random.hpp"
#include "sim/drain.hpp"
#include "sim/draw_list.hpp"
#include "sim/steps.hpp"
#include "store/describe.hpp"

namespace cbp::sim {

using program::Kind;
using program::to_number;

void Simulation::begin(std::span<const Beginning> beginnings) {
    Context& context = context_;
    const program::Program& program = context.program;
    beginning_.assign(context.live.size(), 0);
    std::vector<Birth> births;
    births.reserve(beginnings.size() * program.declared.size());
    for (const auto& [world, seed, params] : beginnings) {
        context.set_playing(world, false);
        context.state.clear_world(world);
        context.state.worlds[world].seed = seed;
        context.outcomes[world].clear();
        context.set_live(world, true);
        vm::set_bit(beginning_.data(), world);
        context.set_playing(world, true);
        context.world_table().words(program.shapes[program::world_table].random)[world] =
            random::stream(random::family(seed, "world"), 0, 0);
        for (std::size_t param = 0; param < params.size(); ++param)
            context.set(world, program.varying_params[param], params[param]);
        for (const auto& [maker, given] : program.declared) births.push_back({maker, world, given.data()});
    }
    if (context.state.worlds.size() == 1) context.workers.neighbours().forget();

    context.run_worlds(program.setup, beginning_.data());
    create(context, births, beginning_.data());
    if (!program.scenes.empty()) {
        for (const Beginning& beginning : beginnings) start_scene(context, beginning.world, 0);
    }
    finish_tick(beginning_.data());
}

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
        kernels.count_up(table.smalls(columns.narrow_played), worlds, table.size());
        for (store::Table& other :
             std::span(context_.state.tables).first(table.size() == 1 ? 0 : context_.state.tables.size())) {
            if (other.shape().played != no_id && other.any_playing())
                kernels.count_up(other.smalls(other.shape().played), other.playing(), other.size());
        }
    }
    if (table.size() == 1)
        return context_.set(0, column, context_.number(0, column) + static_cast<double>(*worlds & 1));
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
    for (const Id world : context_.ending) {
        if (!context_.is_live(world)) continue;
        context_.set_live(world, false);
        context_.set_playing(world, false);
        gathered_.push_back(world);
    }
    context_.ending.clear();
}

// What only a world's end and beginning touch has long left the cache. Short loops let those misses overlap.
void Simulation::wake_gathered() {
    Context& context = context_;
    std::ranges::sort(gathered_);
    for (const Id world : gathered_) {
        __builtin_prefetch(context.outcomes[world].metrics.data());
        __builtin_prefetch(&context.outcomes[world]);
    }
    for (const Id world : gathered_) {
        const store::World& own = context.state.worlds[world];
        __builtin_prefetch(own.roster.data());
        __builtin_prefetch(own.members.data());
        __builtin_prefetch(&own.contacts);
        __builtin_prefetch(&own.graves);
    }
    for (const Id world : gathered_) {
        context.set_live(world, true);
        context.set_playing(world, context.number(world, context.program.world.playing) != 0);
    }
    context.ending.swap(gathered_);
}

void Simulation::conclude() {
    Context& context = context_;
    if (!gathered_.empty()) wake_gathered();
    if (context.ending.empty()) return;
    if (!context.program.input.empty()) {
        for (const Id world : context.ending) fail_unfinished_input(context, world);
    }
    context.answers.clear();
    context.answer_words.clear();
    context.run_worlds(context.program.conclude, context.ending);
    for (const Answer& answer : context.answers) read_metrics(answer);
    for (const Id world : context.ending) {
        exit_scenes(context, world);
        context.end(world);
    }
    context.ending.clear();
}

void Simulation::read_metrics(const Answer& answer) {
    std::vector<MetricValue>& metrics = context_.outcomes[answer.world].metrics;
    const Word* words = context_.answer_words.data() + answer.values;
    metrics.reserve(context_.program.metrics.size());
    for (const program::Metric& metric : context_.program.metrics) {
        MetricValue& value = metrics.emplace_back();
        const bool has_value = *words++ != 0;
        const Word* at = std::exchange(words, words + metric.type.width());
        if (!has_value) continue;
        switch (metric.type.kind) {
        case Kind::number: value = to_number(*at); break;
        case Kind::boolean: value = *at != 0; break;
        case Kind::vec: value = Vec3{to_number(at[0]), to_number(at[1]), to_number(at[2])}; break;
        default:
            store::append_value(value.emplace<std::string>(), context_.state, metric.type, at, store::Quoting::bare);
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
