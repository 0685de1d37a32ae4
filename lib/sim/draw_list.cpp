#include "sim/draw_list.hpp"

#include <algorithm>

#include "space/camera.hpp"
#include "space/mesh.hpp"

namespace cbp::sim {
namespace {

using program::CameraPart;
using program::RendererPart;

// The parts are listed by table.
template <class Part>
std::span<const Part> parts_of(const std::vector<Part>& parts, Handle entity) {
    const auto [first, end] = std::ranges::equal_range(parts, store::table_of(entity), {}, &Part::table);
    return {first, end};
}

bool all_hold(const store::State& state, Handle entity, const std::vector<program::Guard>& guards) {
    return std::ranges::all_of(guards, [&](program::Guard guard) { return state.holds(entity, guard); });
}

std::optional<space::ViewProjection> first_view(const store::State& state, Id world, DrawList& list) {
    const program::Scenery& scenery = state.program->scenery;
    for (const Handle entity : state.worlds[world].members[scenery.camera_kind]) {
        for (const CameraPart& camera : parts_of(scenery.cameras, entity)) {
            if (!all_hold(state, entity, camera.needs)) continue;
            list.camera = entity;
            list.span = camera.span;
            return space::view_projection({state.vec(entity, camera.position), state.vec(entity, camera.target),
                                           state.vec(entity, camera.up), state.number(entity, camera.fov),
                                           state.number(entity, camera.aspect), state.number(entity, camera.near),
                                           state.number(entity, camera.far)});
        }
    }
    return std::nullopt;
}

bool draws(const store::State& state, Handle entity, const RendererPart& renderer) {
    if (!renderer.complete || !state.holds(entity, renderer.present) || !all_hold(state, entity, renderer.needs))
        return false;
    const bool hidden =
        renderer.visible && state.holds(entity, renderer.animated) && state.number(entity, renderer.visible) == 0;
    return !hidden && state.number(entity, renderer.mesh) >= 0;
}

}  // namespace

DrawList draw_list(const store::State& state, Id world) {
    const program::Scenery& scenery = state.program->scenery;
    DrawList list;
    if (scenery.cameras.empty() || scenery.renderers.empty()) return list;
    const std::optional<space::ViewProjection> view = first_view(state, world, list);
    if (!view) return list;
    list.error = view->error;
    if (!list.error.empty()) return list;

    for (const Handle entity : state.worlds[world].members[scenery.renderer_kind]) {
        for (const RendererPart& renderer : parts_of(scenery.renderers, entity)) {
            if (!draws(state, entity, renderer)) continue;
            const program::MeshAsset& asset =
                scenery.meshes[static_cast<std::size_t>(state.number(entity, renderer.mesh))];
            const space::Matrix matrix = view->matrix * space::model_matrix(state.vec(entity, renderer.position),
                                                                            state.vec(entity, renderer.rotation),
                                                                            state.vec(entity, renderer.scale));
            list.items.push_back({entity, &renderer, &asset, state.texts[state.get(entity, renderer.material)], matrix,
                                  space::on_screen(matrix, asset.mesh->bounds)});
        }
    }
    return list;
}

void update_on_screen(Context& context, Id world) {
    store::State& state = context.state;
    const program::Scenery& scenery = context.program.scenery;
    const DrawList list = draw_list(state, world);
    if (!list.error.empty())
        return context.stop(world, list.span, "the Camera has no view: " + std::string(list.error), list.camera);
    for (const Handle entity : state.worlds[world].members[scenery.renderer_kind]) {
        for (const RendererPart& renderer : parts_of(scenery.renderers, entity))
            state.set(entity, renderer.on_screen, 0);
    }
    for (const DrawItem& item : list.items) {
        state.set(item.entity, item.renderer->on_screen, program::to_word(item.on_screen ? 1 : 0));
    }
}

}  // namespace cbp::sim
