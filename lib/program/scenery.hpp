// What the draw list is made from.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "program/layout.hpp"

namespace cbp::space {
struct Mesh;
}

namespace cbp::program {

struct MeshAsset {
    Id name = 0;  // text: its path as the scenario gives it
    std::shared_ptr<const space::Mesh> mesh;
};

struct CameraPart {
    Id table = 0;
    Span span;
    std::vector<Guard> needs;
    VecOperand position, target, up;
    Operand fov, aspect, near, far;
};

struct RendererPart {
    Id table = 0;
    Guard present;
    bool complete = false;     // its shape can have a Transform and a MeshFilter
    std::vector<Guard> needs;  // those two
    VecOperand position, rotation, scale;
    Operand mesh;  // in Scenery::meshes, or -1
    Operand material, on_screen;
    Guard animated;
    Operand visible;  // counts where it is animated
};

struct Scenery {
    std::vector<MeshAsset> meshes;
    std::vector<CameraPart> cameras;
    std::vector<RendererPart> renderers;
    Id camera_kind = no_id;
    Id renderer_kind = no_id;
    bool on_screen_is_read = false;
};

}  // namespace cbp::program
