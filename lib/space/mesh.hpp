// Triangle meshes, read from OBJ, glTF and GLB files.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "base/read_file.hpp"
#include "space/bounds.hpp"

namespace cbp::space {

// A loaded one has at least one triangle, finite positions, and no index out of range.
struct Mesh {
    static constexpr std::size_t most_bytes = limits::file_bytes;  // of the file and its buffers together
    // Counted for every node that uses them, so a small file can reach these.
    static constexpr std::size_t most_vertices = 5'000'000;
    static constexpr std::size_t most_triangles = 10'000'000;

    std::vector<Vec3> positions;
    std::vector<std::array<std::uint32_t, 3>> triangles;
    Bounds bounds;

    std::size_t vertex_count() const { return positions.size(); }
    std::size_t triangle_count() const { return triangles.size(); }
};

// The extension decides the format. `read` is asked for `path` and for the buffers of a glTF, never for materials or
// images. A buffer's path is the one in the file, joined to the folder of `path`: it may be absolute or contain `..`.
// An error's message is one line that names `path`.
//
// OBJ: a vertex is a `v` line, kept to 12 significant digits, and a face of n corners is a fan of n - 2 triangles.
// glTF: the default scene with its nodes' transforms applied, at rest (no skins or morphs). Points and lines are left
// out.
std::variant<Mesh, LoadError> load_mesh(const std::string& path, const ReadFile& read);

}  // namespace cbp::space
