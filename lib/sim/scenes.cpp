// Step 1: one scene exits and another starts, or one opens above it.
#include <algorithm>
#include <unordered_set>

#include "sim/steps.hpp"

namespace cbp::sim {
namespace {

// The scene's number plus one is in `column` while it runs.
void init(Context& context, Id world, Id id, Id column) {
    const program::Scene& scene = context.program.scenes[id];
    const auto number = static_cast<std::uint16_t>(id + 1);
    context.state.world_small(world, column) = number;
    context.state.world_small(world, context.program.world.shown) = number;

    const double made_before = context.number(world, scene.times_started);
    context.set(world, scene.times_started, made_before + 1);
    std::vector<Birth> births;
    births.reserve(scene.makers.size());
    for (const Id maker : scene.makers)
        births.push_back({maker, world, nullptr, {}, static_cast<std::uint64_t>(made_before)});
    create(context, births);
    context.ask(scene.values, world, world);

    if (context.is_live(world)) context.tracer.event(world, store::none, "scene", scene.name + " init", scene.span);
    context.ask(scene.init, world, world);
}

void exit(Context& context, Id world, Id column) {
    const std::uint16_t number = context.state.world_small(world, column);
    if (number == 0 || !context.is_live(world)) return;
    const program::Scene& scene = context.program.scenes[number - 1];
    context.tracer.event(world, store::none, "scene", scene.name + " exit", scene.span);
    context.ask(scene.exit, world, world);
}

void close_overlay(Context& context, Id world) {
    const program::WorldColumns& columns = context.program.world;
    exit(context, world, columns.overlay);
    context.state.world_small(world, columns.overlay) = 0;
    context.state.world_small(world, columns.shown) = context.state.world_small(world, columns.scene);
}

// Step 1 comes before the tick is counted as played.
constexpr double tick_under_way = 1;

void end_scene_entities(Context& context, Id world) {
    std::size_t top_level = 0;
    for (const auto& declared : context.program.declared) top_level += context.program.makers[declared.maker].count;
    std::vector<Death> deaths;
    for (const Handle entity : context.state.worlds[world].roster) {
        if (context.state.identity(entity).serial > top_level) deaths.push_back({entity});
    }
    destroy(context, deaths, tick_under_way);
}

// An entity with a plain name can be read for good, or until a scene gives that name to another.
void retire_namesakes(Context& context, Id world, const program::Scene& scene) {
    std::unordered_set<Id> names;
    for (const Id maker : scene.makers) names.insert(context.program.makers[maker].base);
    std::unordered_set<Handle> buried;
    for (const store::Grave& grave : context.state.worlds[world].graves) buried.insert(grave.entity);
    for (const Handle entity : context.state.worlds[world].roster) {
        const store::EntityName name = context.state.identity(entity).name;
        if (name.index == 0 && names.contains(context.program.makers[name.maker].base) && !buried.contains(entity)) {
            bury(context, entity, context.played(world) + tick_under_way + 2);
        }
    }
}

}  // namespace

void start_scene(Context& context, Id world, Id scene) {
    if (!context.is_live(world)) return;
    retire_namesakes(context, world, context.program.scenes[scene]);
    init(context, world, scene, context.program.world.scene);
}

void switch_scenes(Context& context, Id world) {
    const program::WorldColumns& columns = context.program.world;
    store::State& state = context.state;
    const std::uint16_t scene = std::exchange(state.world_small(world, columns.wanted_scene), 0);
    const std::uint16_t overlay = std::exchange(state.world_small(world, columns.wanted_overlay), 0);
    const bool opens = overlay != 0 && overlay != program::close_overlay;

    if ((scene != 0 || overlay != 0) && state.world_small(world, columns.overlay) != 0) {
        close_overlay(context, world);
        if (!opens && context.is_live(world)) context.set_paused(world, false, {});
    }
    if (scene != 0) {
        exit(context, world, columns.scene);
        end_scene_entities(context, world);
        start_scene(context, world, scene - 1);
    }
    if (opens && context.is_live(world) && overlay == state.world_small(world, columns.scene)) {
        const program::Scene& running = context.program.scenes[overlay - 1];
        context.stop(world, running.span, "the scene '" + running.name + "' cannot be opened above itself",
                     store::none);
    }
    if (opens && context.is_live(world)) {
        context.set_paused(world, true, {});
        init(context, world, overlay - 1, columns.overlay);
    }
}

void exit_scenes(Context& context, Id world) {
    exit(context, world, context.program.world.overlay);
    exit(context, world, context.program.world.scene);
}

}  // namespace cbp::sim
