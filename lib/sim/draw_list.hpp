// Step 8: what the MeshRenderers draw. It is worked out only for whoever asks.
#pragma once

#include <string_view>
#include <vector>

#include "sim/context.hpp"
#include "space/matrix.hpp"

namespace cbp::sim {

struct DrawItem {
    Handle entity = store::none;
    const program::RendererPart* renderer = nullptr;
    const program::MeshAsset* mesh = nullptr;
    std::string_view material;
    space::Matrix matrix;  // projection * view * model
    bool on_screen = false;
};

struct DrawList {
    std::vector<DrawItem> items;  // in creation order; none without a camera
    // Set if the world's first Camera has no view.
    Handle camera = store::none;
    Span span;
    std::string_view error;
};

DrawList draw_list(const store::State& state, Id world);

// Brings every `on_screen` up to date.
void update_on_screen(Context& context, Id world);

}  // namespace cbp::sim
