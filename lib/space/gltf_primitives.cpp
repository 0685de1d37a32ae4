// From a glTF's accessors to positions and triangles. tinygltf checks none of their offsets or sizes.
#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <numeric>
#include <type_traits>

#include "space/gltf.hpp"

namespace cbp::space::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF buffers are read as they are");

struct Format {
    int component_type = 0;
    std::size_t components = 1;
    bool normalized = false;
};

bool is_index_type(int type) {
    return type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE || type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ||
           type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
}

template <typename Component>
std::vector<double> read_as(const tinygltf::Model& model, int view_index, std::size_t offset, std::size_t count,
                            Format format) {
    const tinygltf::BufferView& view = item_at(model.bufferViews, view_index, "buffer view");
    const std::vector<unsigned char>& buffer = item_at(model.buffers, view.buffer, "buffer").data;
    const std::string name = "buffer view " + std::to_string(view_index);
    // Parsing has kept each of these below 2^31, so nothing here overflows.
    if (view.byteOffset + view.byteLength > buffer.size()) throw BadMesh(name + " reaches past the end of its buffer");
    const std::size_t element_bytes = sizeof(Component) * format.components;
    const std::size_t stride = view.byteStride == 0 ? element_bytes : view.byteStride;
    if (stride < element_bytes) throw BadMesh(name + " has a stride that is less than its elements");
    if (count > 0 && offset + (count - 1) * stride + element_bytes > view.byteLength) {
        throw BadMesh("an accessor reaches past the end of " + name);
    }

    std::vector<double> values(count * format.components);
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::size_t within = i / format.components * stride + i % format.components * sizeof(Component);
        Component component{};
        std::memcpy(&component, &buffer[view.byteOffset + offset + within], sizeof component);
        values[i] = component;
        if (std::is_integral_v<Component> && format.normalized) {
            values[i] = std::max(values[i] / std::numeric_limits<Component>::max(), -1.0);
        }
    }
    return values;
}

std::vector<double> read_view(const tinygltf::Model& model, int view, std::size_t offset, std::size_t count,
                              Format format) {
    switch (format.component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return read_as<std::int8_t>(model, view, offset, count, format);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return read_as<std::uint8_t>(model, view, offset, count, format);
    case TINYGLTF_COMPONENT_TYPE_SHORT: return read_as<std::int16_t>(model, view, offset, count, format);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return read_as<std::uint16_t>(model, view, offset, count, format);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return read_as<std::uint32_t>(model, view, offset, count, format);
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return read_as<float>(model, view, offset, count, format);
    default: throw BadMesh("the component type " + std::to_string(format.component_type) + " is not supported");
    }
}

std::vector<double> read_accessor(const tinygltf::Model& model, const tinygltf::Accessor& accessor, Format format) {
    const auto& sparse = accessor.sparse;
    if (accessor.count == 0 || (accessor.bufferView < 0 && !sparse.isSparse)) throw BadMesh("an accessor has no data");
    std::vector<double> values =
        accessor.bufferView < 0 ? std::vector<double>(accessor.count * format.components)
                                : read_view(model, accessor.bufferView, accessor.byteOffset, accessor.count, format);
    if (!sparse.isSparse) return values;

    if (!is_index_type(sparse.indices.componentType) || static_cast<std::size_t>(sparse.count) > accessor.count) {
        throw BadMesh("a sparse accessor has indices of the wrong type or too many of them");
    }
    const std::vector<double> places = read_view(model, sparse.indices.bufferView, sparse.indices.byteOffset,
                                                 sparse.count, {sparse.indices.componentType});
    const std::vector<double> patches =
        read_view(model, sparse.values.bufferView, sparse.values.byteOffset, sparse.count, format);
    for (std::size_t i = 0; i < places.size(); ++i) {
        const auto place = static_cast<std::size_t>(places[i]);
        if (place >= accessor.count) throw BadMesh("a sparse accessor has an index that is out of range");
        std::copy_n(&patches[i * format.components], format.components, &values[place * format.components]);
    }
    return values;
}

// Returns how many it added.
std::size_t add_positions(const tinygltf::Model& model, const tinygltf::Primitive& primitive, Mesh& mesh) {
    const auto attribute = primitive.attributes.find("POSITION");
    if (attribute == primitive.attributes.end()) throw BadMesh("a primitive has no positions");
    const tinygltf::Accessor& accessor = item_at(model.accessors, attribute->second, "accessor");
    if (accessor.type != TINYGLTF_TYPE_VEC3) throw BadMesh("positions must be of type VEC3");
    check_mesh_size(mesh.positions.size() + accessor.count, 0);
    const std::vector<double> values = read_accessor(model, accessor, {accessor.componentType, 3, accessor.normalized});
    for (std::size_t i = 0; i < values.size(); i += 3)
        mesh.positions.push_back({values[i], values[i + 1], values[i + 2]});
    return accessor.count;
}

std::vector<double> read_corners(const tinygltf::Model& model, const tinygltf::Primitive& primitive,
                                 std::size_t vertices) {
    if (primitive.indices < 0) {
        std::vector<double> in_order(vertices);
        std::iota(in_order.begin(), in_order.end(), 0.0);
        return in_order;
    }
    const tinygltf::Accessor& accessor = item_at(model.accessors, primitive.indices, "accessor");
    if (accessor.type != TINYGLTF_TYPE_SCALAR || !is_index_type(accessor.componentType)) {
        throw BadMesh("indices must be unsigned integers");
    }
    check_mesh_size(0, accessor.count / 3);
    return read_accessor(model, accessor, {accessor.componentType});
}

void add_primitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive, Mesh& mesh) {
    const std::size_t first_vertex = mesh.positions.size();
    const std::size_t vertices = add_positions(model, primitive, mesh);
    const std::vector<double> corners = read_corners(model, primitive, vertices);
    const bool is_list = primitive.mode == TINYGLTF_MODE_TRIANGLES;
    if (corners.size() < 3 || (is_list && corners.size() % 3 != 0)) {
        throw BadMesh("a primitive has " + std::to_string(corners.size()) + " corners, which do not make triangles");
    }
    const std::size_t triangles = is_list ? corners.size() / 3 : corners.size() - 2;
    check_mesh_size(0, mesh.triangles.size() + triangles);

    const auto vertex = [&](std::size_t corner) {
        const auto index = static_cast<std::size_t>(corners[corner]);
        if (index >= vertices) throw BadMesh("there is no vertex " + std::to_string(index));
        return static_cast<std::uint32_t>(first_vertex + index);
    };
    for (std::size_t i = 0; i < triangles; ++i) {
        if (is_list) {
            mesh.triangles.push_back({vertex(3 * i), vertex(3 * i + 1), vertex(3 * i + 2)});
        } else if (primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP) {
            mesh.triangles.push_back({vertex(i), vertex(i + 1 + i % 2), vertex(i + 2 - i % 2)});
        } else {
            mesh.triangles.push_back({vertex(i + 1), vertex(i + 2), vertex(0)});
        }
    }
}

}  // namespace

Mesh read_mesh(const tinygltf::Model& model, int index) {
    Mesh mesh;
    for (const tinygltf::Primitive& primitive : item_at(model.meshes, index, "mesh").primitives) {
        if (primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN) {
            throw BadMesh("there is no primitive mode " + std::to_string(primitive.mode));
        }
        if (primitive.mode >= TINYGLTF_MODE_TRIANGLES) add_primitive(model, primitive, mesh);
    }
    return mesh;
}

}  // namespace cbp::space::gltf
