// The stages of reading a glTF file. Each throws BadMesh.
#pragma once

#include <tiny_gltf.h>

#include <string>
#include <string_view>
#include <vector>

#include "space/mesh_formats.hpp"

namespace cbp::space::gltf {

// The geometry and the nodes of a glTF or GLB file. Its indices and sizes have not been checked.
tinygltf::Model parse(std::string_view bytes, MeshFiles& files);

// One mesh of the file, in its own space.
Mesh read_mesh(const tinygltf::Model& model, int index);

template <typename Item>
const Item& item_at(const std::vector<Item>& items, int index, const char* kind) {
    if (index < 0 || index >= std::ssize(items)) {
        throw BadMesh(std::string("there is no ") + kind + " " + std::to_string(index));
    }
    return items[index];
}

}  // namespace cbp::space::gltf
