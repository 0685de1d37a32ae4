// Flattens a glTF's tree of nodes into one mesh.
#include <algorithm>
#include <map>
#include <utility>

#include "space/gltf.hpp"
#include "space/matrix.hpp"

namespace cbp::space {
namespace {

template <std::size_t Size>
std::array<double, Size> numbers_or(const std::vector<double>& given, std::array<double, Size> numbers,
                                    const std::string& name) {
    if (!given.empty() && given.size() != Size) {
        throw BadMesh("a node's " + name + " needs " + std::to_string(Size) + " numbers");
    }
    std::copy(given.begin(), given.end(), numbers.begin());
    return numbers;
}

Matrix local_transform(const tinygltf::Node& node) {
    if (!node.matrix.empty()) return {numbers_or<16>(node.matrix, {}, "matrix")};
    const auto [x, y, z, w] = numbers_or<4>(node.rotation, {0, 0, 0, 1}, "rotation");
    const auto scale = numbers_or<3>(node.scale, {1, 1, 1}, "scale");
    const auto move = numbers_or<3>(node.translation, {0, 0, 0}, "translation");
    return from_columns(Vec3{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)} * scale[0],
                        Vec3{2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)} * scale[1],
                        Vec3{2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)} * scale[2],
                        {move[0], move[1], move[2]});
}

bool mirrors(const Matrix& matrix) {
    const auto column = [&](int i) { return Vec3{matrix.at(0, i), matrix.at(1, i), matrix.at(2, i)}; };
    return dot(cross(column(0), column(1)), column(2)) < 0;
}

void append(Mesh& whole, const Mesh& part, const Matrix& transform) {
    check_mesh_size(whole.vertex_count() + part.vertex_count(), whole.triangle_count() + part.triangle_count());
    const auto first = static_cast<std::uint32_t>(whole.vertex_count());
    for (const Vec3 position : part.positions) whole.positions.push_back(transform.apply(position));
    const bool turns_inside_out = mirrors(transform);
    for (auto [a, b, c] : part.triangles) {
        if (turns_inside_out) std::swap(b, c);
        whole.triangles.push_back({first + a, first + b, first + c});
    }
}

// Those of the default scene, or else the first; in a file without scenes, the nodes that have no parent.
std::vector<int> root_nodes(const tinygltf::Model& model) {
    if (!model.scenes.empty()) return gltf::item_at(model.scenes, std::max(model.defaultScene, 0), "scene").nodes;
    std::vector<bool> is_child(model.nodes.size());
    for (const tinygltf::Node& node : model.nodes) {
        for (const int child : node.children) {
            gltf::item_at(model.nodes, child, "node");
            is_child[child] = true;
        }
    }
    std::vector<int> roots;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        if (!is_child[node]) roots.push_back(node);
    }
    return roots;
}

Mesh flatten_nodes(const tinygltf::Model& model) {
    // A stack of its own, because a chain of nodes can be any length.
    std::vector<std::pair<int, Matrix>> pending;
    const auto queue = [&](const std::vector<int>& nodes, const Matrix& parent) {
        if (pending.size() + nodes.size() > model.nodes.size()) throw BadMesh("its nodes do not form a tree");
        for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) pending.emplace_back(*node, parent);
    };
    Mesh whole;
    std::map<int, Mesh> parts;
    std::vector<bool> seen(model.nodes.size());
    queue(root_nodes(model), Matrix{});
    while (!pending.empty()) {
        const auto [index, parent] = pending.back();
        pending.pop_back();
        const tinygltf::Node& node = gltf::item_at(model.nodes, index, "node");
        if (seen[index]) throw BadMesh("its nodes do not form a tree");
        seen[index] = true;
        const Matrix transform = parent * local_transform(node);
        if (node.mesh >= 0) {
            if (!parts.contains(node.mesh)) parts.emplace(node.mesh, gltf::read_mesh(model, node.mesh));
            append(whole, parts.at(node.mesh), transform);
        }
        queue(node.children, transform);
    }
    return whole;
}

}  // namespace

Mesh load_gltf(std::string_view bytes, MeshFiles& files) {
    const tinygltf::Model model = gltf::parse(bytes, files);
    if (!model.nodes.empty()) return flatten_nodes(model);
    Mesh whole;
    for (int mesh = 0; mesh < std::ssize(model.meshes); ++mesh) append(whole, gltf::read_mesh(model, mesh), Matrix{});
    return whole;
}

}  // namespace cbp::space
