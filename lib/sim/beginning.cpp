// Tick 0: worlds get their seeds and params, their entities and their first scene.
#include <algorithm>

#include "base/random.hpp"
#include "sim/settlement.hpp"
#include "sim/simulation.hpp"
#include "sim/steps.hpp"

namespace cbp::sim {
namespace {

using program::Maker;

void make_cast(Context& context, std::span<const Beginning> beginnings, const vm::MaskWord* worlds) {
    std::vector<Birth> births;
    births.reserve(beginnings.size() * context.program.declared.size());
    for (const Beginning& beginning : beginnings) {
        for (const auto& [maker, given] : context.program.declared)
            births.push_back({maker, beginning.world, given.data()});
    }
    create(context, births, worlds);
}

// All but the columns that say who the entities are.
void clear_around_cast(Context& context, std::span<const Id> worlds) {
    const program::Program& program = context.program;
    std::vector<bool> is_kept(program.shapes[program::world_table].columns.size());
    is_kept[program.world.next_serial] = true;
    for (const Maker& maker : program.makers) {
        if (maker.counter != no_id) is_kept[maker.counter] = true;
        for (const auto& [number, column] : maker.bindings) is_kept[column] = true;
    }
    for (Id column = 0; column < is_kept.size(); ++column) {
        if (!is_kept[column]) context.world_table().clear(column, worlds);
    }
    if (!program.can_delay && program.colliders.empty()) return;
    for (const Id world : worlds) {
        context.state.worlds[world].delayed.clear();
        context.state.worlds[world].contacts.clear();
    }
}

// Gives the maker's rows, whose entities stand in each roster from `first` on, as they were before any had values.
std::vector<Id> reset_rows(Context& context, std::span<const Beginning> beginnings, const Maker& maker,
                           std::size_t first) {
    store::Table& table = context.state.tables[maker.table];
    const bool is_lone = table.shape().one_a_world;
    std::vector<Id> rows;
    rows.reserve(beginnings.size() * maker.count);
    for (const Beginning& beginning : beginnings) {
        for (std::size_t made = 0; made < maker.count; ++made)
            rows.push_back(is_lone ? beginning.world
                                   : store::row_of(context.state.worlds[beginning.world].roster[first + made]));
    }
    table.clear(rows);
    const std::uint64_t name = random::fnv1a64(context.program.texts[maker.base]);
    for (std::size_t at = 0; at < rows.size(); ++at) {
        const std::uint64_t family = random::family(beginnings[is_lone ? at : at / maker.count].seed, name);
        const std::uint32_t index = is_lone ? 0 : table.identity(rows[at]).name.index;
        table.words(table.shape().random)[rows[at]] = random::stream(family, index, 0);
    }
    return rows;
}

// What create() would do, for entities that keep their rows, names and order from the run before.
void renew_cast(Context& context, std::span<const Beginning> beginnings, const vm::MaskWord* worlds) {
    const program::Program& program = context.program;
    std::vector<std::vector<Id>> made;
    std::size_t first = 0;
    for (const program::Declared& declared : program.declared) {
        const Maker& maker = program.makers[declared.maker];
        made.push_back(reset_rows(context, beginnings, maker, std::exchange(first, first + maker.count)));
    }
    context.run_worlds(program.world_values, worlds);

    RowsByTable rows;
    for (std::size_t at = 0; at < made.size(); ++at) {
        const auto& [maker, given] = program.declared[at];
        const std::vector<const Word*> arguments(given.empty() ? 0 : made[at].size(), given.data());
        if (const Id values = program.makers[maker].values; values != no_id)
            context.workers.run(values, made[at], given.empty() ? nullptr : arguments.data());
        std::vector<Id>& of_table = rows[program.makers[maker].table];
        of_table.insert(of_table.end(), made[at].begin(), made[at].end());
    }
    context.settlement->settle();
    run_step(context, program.init, rows);
    run_step(context, program.start, rows);
}

}  // namespace

void Simulation::begin(std::span<const Beginning> beginnings) {
    Context& context = context_;
    const program::Program& program = context.program;
    std::vector<Id> worlds;
    worlds.reserve(beginnings.size());
    beginning_.assign(context.live.size(), 0);
    for (const Beginning& beginning : beginnings) vm::set_bit(beginning_.data(), worlds.emplace_back(beginning.world));
    context.state.drop_what_waits(beginning_.data());

    has_cast_.resize(context.live.size());
    const bool keeps_cast = std::ranges::all_of(worlds, [&](Id world) { return vm::is_set(has_cast_.data(), world); });
    if (keeps_cast) clear_around_cast(context, worlds);
    for (const auto& [world, seed, params] : beginnings) {
        context.set_playing(world, false);
        if (!keeps_cast) context.state.clear_world(world);
        context.state.worlds[world].seed = seed;
        context.outcomes[world].clear();
        context.set_live(world, true);
        context.set_playing(world, true);
        context.world_table().words(program.shapes[program::world_table].random)[world] =
            random::stream(random::family(seed, "world"), 0, 0);
        for (std::size_t param = 0; param < params.size(); ++param)
            context.set(world, program.varying_params[param], params[param]);
    }
    if (context.state.worlds.size() == 1) context.workers.neighbours().forget();

    context.run_worlds(program.setup, worlds);
    if (keeps_cast) {
        renew_cast(context, beginnings, beginning_.data());
    } else {
        make_cast(context, beginnings, beginning_.data());
        for (const Id world : worlds)
            vm::put_bit(has_cast_.data(), world, program.has_fixed_cast && context.is_live(world));
    }
    if (!program.scenes.empty()) {
        for (const Id world : worlds) start_scene(context, world, 0);
    }
    finish_tick(beginning_.data());
}

}  // namespace cbp::sim
