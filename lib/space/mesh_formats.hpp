// What the mesh loaders share.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "space/mesh.hpp"

namespace cbp::space {

// Thrown within the loaders, and turned into a LoadError by `load_mesh`.
class BadMesh : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Reads the files of one mesh, within its limit on bytes.
class MeshFiles {
public:
    MeshFiles(const std::string& path, const ReadFile& read) : path_(path), read_(read) {}

    std::string read_main();
    std::string read_buffer(const std::string& relative_path);

private:
    std::string read(const std::string& path, const std::string& error_prefix);

    const std::string& path_;
    const ReadFile& read_;
    std::size_t bytes_read_ = 0;
};

void check_mesh_size(std::size_t vertices, std::size_t triangles);

// A file's words as a message may show them: short, and on one line.
std::string excerpt(std::string_view text, std::size_t most_bytes = 60);

// These leave the bounds to the caller.
Mesh load_obj(std::string_view text);
Mesh load_gltf(std::string_view bytes, MeshFiles& files);

}  // namespace cbp::space
