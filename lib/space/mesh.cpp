#include "space/mesh.hpp"

#include <algorithm>
#include <utility>

#include "space/mesh_formats.hpp"

namespace cbp::space {
namespace {

bool has_extension(std::string_view path, std::string_view lower_case) {
    return path.size() >= lower_case.size() &&
           std::equal(lower_case.rbegin(), lower_case.rend(), path.rbegin(), [](char wanted, char found) {
               return wanted == (found >= 'A' && found <= 'Z' ? found - 'A' + 'a' : found);
           });
}

Mesh load_by_extension(const std::string& path, const ReadFile& read) {
    const bool is_obj = has_extension(path, ".obj");
    if (!is_obj && !has_extension(path, ".gltf") && !has_extension(path, ".glb")) {
        throw BadMesh("only .obj, .gltf and .glb files are supported");
    }
    MeshFiles files(path, read);
    const std::string bytes = files.read_main();
    std::string_view content = bytes;
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (content.starts_with(byte_order_mark)) content.remove_prefix(byte_order_mark.size());
    if (content.empty()) throw BadMesh("the file is empty");
    if (content.starts_with("version https://git-lfs")) throw BadMesh("it is a Git LFS pointer; run 'git lfs pull'");
    return is_obj ? load_obj(content) : load_gltf(content, files);
}

}  // namespace

std::string MeshFiles::read_main() { return read(path_, ""); }

std::string MeshFiles::read_buffer(const std::string& relative_path) {
    const std::string folder = relative_path.starts_with('/') ? "" : path_.substr(0, path_.rfind('/') + 1);
    return read(folder + relative_path, "cannot read its buffer '" + excerpt(relative_path) + "': ");
}

std::string MeshFiles::read(const std::string& path, const std::string& error_prefix) {
    std::variant<std::string, LoadError> result = read_(path);
    if (const auto* error = std::get_if<LoadError>(&result)) throw BadMesh(error_prefix + error->message);
    auto& bytes = std::get<std::string>(result);
    bytes_read_ += bytes.size();
    if (bytes_read_ > Mesh::most_bytes) {
        throw BadMesh("it is larger than the limit of " + std::to_string(Mesh::most_bytes >> 20) + " MiB");
    }
    return std::move(bytes);
}

void check_mesh_size(std::size_t vertices, std::size_t triangles) {
    if (vertices > Mesh::most_vertices) {
        throw BadMesh("it has more than the limit of " + std::to_string(Mesh::most_vertices) + " vertices");
    }
    if (triangles > Mesh::most_triangles) {
        throw BadMesh("it has more than the limit of " + std::to_string(Mesh::most_triangles) + " triangles");
    }
}

std::string excerpt(std::string_view text, std::size_t most_bytes) {
    std::string shown(text.substr(0, most_bytes));
    std::replace_if(shown.begin(), shown.end(), [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    return text.size() > most_bytes ? shown + "..." : shown;
}

std::variant<Mesh, LoadError> load_mesh(const std::string& path, const ReadFile& read) {
    try {
        Mesh mesh = load_by_extension(path, read);
        if (mesh.triangles.empty()) throw BadMesh("it has no triangles");
        for (const Vec3 position : mesh.positions) {
            if (!is_finite(position)) throw BadMesh("a vertex's position is not a finite number");
            mesh.bounds.include(position);
        }
        return mesh;
    } catch (const BadMesh& error) {
        return LoadError{"cannot load the mesh '" + path + "': " + error.what()};
    }
}

}  // namespace cbp::space
