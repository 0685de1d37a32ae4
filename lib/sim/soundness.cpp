#include "sim/soundness.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "sim/talk.hpp"

namespace cbp::sim {
namespace {

bool is_below(double number, std::size_t end) { return number >= 0 && number < static_cast<double>(end); }

bool has_sound_parts(Context& context, Handle entity) {
    const store::State& state = context.state;
    const program::Program& program = context.program;
    const Id table = store::table_of(entity);
    for (const program::ColliderPart& part :
         std::ranges::equal_range(program.colliders, table, {}, &program::ColliderPart::table)) {
        const auto is_command = [&](program::Operand field) {
            const double id = state.number(entity, field);
            return id < 0 ||
                   (is_below(id, program.commands.size()) && program.commands[static_cast<Id>(id)].width == 0);
        };
        if (!state.holds(entity, program.shapes[table].parts[part.part].present)) continue;
        if (!is_below(state.number(entity, part.with), program.filters.size()) || !is_command(part.touch) ||
            !is_command(part.leave))
            return false;
    }
    for (const program::RendererPart& part :
         std::ranges::equal_range(program.scenery.renderers, table, {}, &program::RendererPart::table)) {
        const auto holds = [&](program::Guard guard) { return state.holds(entity, guard); };
        if (part.complete && std::ranges::all_of(part.needs, holds) &&
            state.number(entity, part.mesh) >= static_cast<double>(program.scenery.meshes.size())) {
            return false;
        }
    }
    return std::ranges::all_of(program.shapes[table].talkers, [&](const program::TalkerPart& part) {
        return !state.holds(entity, program.shapes[table].parts[part.part].present) ||
               Talk(context, {entity, &part}).is_sound();
    });
}

}  // namespace

bool is_sound(Context& context, Id world) {
    const program::Program& program = context.program;
    const program::WorldColumns& columns = program.world;
    for (const Id column :
         {columns.scene, columns.overlay, columns.shown, columns.wanted_scene, columns.wanted_overlay}) {
        const std::uint16_t number = context.state.world_small(world, column);
        if (number > program.scenes.size() && !(column == columns.wanted_overlay && number == program::close_overlay))
            return false;
    }
    std::vector<Id> counts{columns.tick, columns.played, columns.next_serial, columns.input_step, columns.input_choice};
    for (const program::Scene& scene : program.scenes) counts.push_back(scene.times_started);
    for (const program::Maker& maker : program.makers) {
        if (maker.counter != no_id) counts.push_back(maker.counter);
    }
    const std::vector<Handle>& roster = context.state.worlds[world].roster;
    return std::ranges::all_of(counts,
                               [&](Id column) { return is_below(context.number(world, column), limits::ticks + 1); }) &&
           (roster.empty() ||
            context.state.identity(roster.back()).serial <= context.number(world, columns.next_serial)) &&
           std::ranges::all_of(roster, [&](Handle entity) { return has_sound_parts(context, entity); });
}

}  // namespace cbp::sim
