#include "space/dice.hpp"
#include "space/mesh_files.hpp"

namespace cbp::space {
namespace {

template <typename Number>
std::string bytes_of(std::initializer_list<Number> numbers) {
    return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(Number)};
}

std::string square_buffer() {
    return bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}) + bytes_of<std::uint16_t>({0, 1, 2, 2, 1, 3});
}

using Edits = std::vector<std::pair<std::string, std::string>>;

std::string square_json(const Edits& edits = {}) {
    std::string json = R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}], "images": [{"uri": "skin.png"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                      {"bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR"}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 12}],
        "buffers": [{"uri": "a%20b.bin", "byteLength": 60}]})";
    for (const auto& [before, after] : edits) json.replace(json.find(before), before.size(), after);
    return json;
}

FakeFiles square_files(const std::string& json) { return {{{"art/m.gltf", json}, {"art/a b.bin", square_buffer()}}}; }
std::variant<Mesh, LoadError> load_edited(const Edits& edits) {
    return square_files(square_json(edits)).load("art/m.gltf");
}

std::string square_glb() {
    std::string json = square_json({{R"("uri": "a%20b.bin", )", ""}});
    json.append(3 - (json.size() + 3) % 4, ' ');
    const auto size = static_cast<std::uint32_t>(json.size());
    return "glTF" + bytes_of<std::uint32_t>({2, size + 88, size}) + "JSON" + json +
           bytes_of<std::uint32_t>({60, 0x004E4942}) + square_buffer();
}

std::variant<Mesh, LoadError> load_glb(const std::string& bytes) { return FakeFiles{{{"m.glb", bytes}}}.load("m.glb"); }

TEST(Gltf, ReadsItsBuffersThroughTheCallerAndNoImages) {
    FakeFiles files = square_files("\xEF\xBB\xBF" + square_json() + "\r\n");
    const Mesh mesh = mesh_of(files.load("art/m.gltf"));
    EXPECT_EQ(mesh.triangles, (Triangles{{0, 1, 2}, {2, 1, 3}}));
    EXPECT_EQ(mesh.bounds, (Bounds{{0, 0, 0}, {1, 1, 0}}));
    EXPECT_EQ(files.asked_for, (std::vector<std::string>{"art/m.gltf", "art/a b.bin"}));
}

TEST(Gltf, ReadsEmbeddedBuffers) {
    EXPECT_EQ(mesh_of(load_glb(square_glb())).triangle_count(), 2U);
    const std::string zeros = "data:application/octet-stream;base64," + std::string(80, 'A');
    EXPECT_EQ(mesh_of(load_edited({{"a%20b.bin", zeros}})).vertex_count(), 4U);
}

TEST(Gltf, AppliesNestedTransformsToEveryUseOfAMesh) {
    const Mesh mesh = mesh_of(load_edited({{R"({"mesh": 0})", R"(
        {"translation": [10, 0, 0], "rotation": [0, 0, 1, 0], "scale": [2, 3, 1], "children": [1, 2]}, {"mesh": 0},
        {"mesh": 0, "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1]}, {"mesh": 0})"}}));
    EXPECT_EQ(mesh.bounds, (Bounds{{8, -3, 0}, {12, 0, 5}}));
    EXPECT_EQ(mesh.triangles, (Triangles{{0, 1, 2}, {2, 1, 3}, {4, 6, 5}, {6, 7, 5}}));
}

TEST(Gltf, NeedsNeitherScenesNorNodes) {
    EXPECT_EQ(mesh_of(load_edited({{"\"scenes\"", "\"x\""}})).triangle_count(), 2U);
    EXPECT_EQ(mesh_of(load_edited({{"\"scenes\"", "\"x\""}, {R"("nodes": [{)", R"("y": [{)"}})).triangle_count(), 2U);
}

TEST(Gltf, ReadsStripsAndFans) {
    EXPECT_EQ(mesh_of(load_edited({{R"("indices": 1)", R"("mode": 5)"}})).triangles, (Triangles{{0, 1, 2}, {1, 3, 2}}));
    EXPECT_EQ(mesh_of(load_edited({{R"("indices": 1)", R"("mode": 6)"}})).triangles, (Triangles{{1, 2, 0}, {2, 3, 0}}));
}

TEST(Gltf, ReadsSparseAndQuantizedPositions) {
    const Mesh sparse = mesh_of(load_edited({{R"("bufferView": 0,)", R"("sparse": {"count": 1,
        "indices": {"bufferView": 1, "byteOffset": 2, "componentType": 5123},
        "values": {"bufferView": 0, "byteOffset": 36}},)"}}));
    EXPECT_EQ(sparse.positions, (std::vector<Vec3>{{}, {1, 1, 0}, {}, {}}));
    // The bytes of the float 1 are 0, 0, 128 and 63.
    const Mesh quantized = mesh_of(load_edited(
        {{"5126", R"(5120, "normalized": true)"}, {R"("byteLength": 48)", R"("byteLength": 48, "byteStride": 12)"}}));
    EXPECT_EQ(quantized.bounds, (Bounds{{0, 0, -1}, {0, 0, 0}}));
}

TEST(Gltf, SaysWhatIsWrong) {
    const std::vector<std::array<std::string, 3>> cases{
        {"2.0", "1.0", "only glTF 2"},
        {"\"asset\"", "\"other\"", "not glTF"},
        {"\"scene\": 0", "scene", "not valid JSON"},
        {"\"scene\": 0", R"("extensionsRequired": ["KHR_draco_mesh_compression"])", "KHR_draco_mesh_compression"},
        {"\"scene\": 0", "\"scene\": 1", "no scene 1"},
        {"a%20b.bin", "gone.bin", "cannot read its buffer 'gone.bin': no such file"},
        {"a%20b.bin", "file:///b.bin", "not a local file"},
        {"a%20b.bin", "a%00.bin", "zero byte"},
        {"a%20b.bin", "data:text/html,x", "not supported"},
        {"\"byteLength\": 60", "\"byteLength\": 64", "cut off: it has 60 of 64 bytes"},
        {"\"byteOffset\": 48", "\"byteOffset\": 52", "past the end of its buffer"},
        {"\"byteOffset\": 48", "\"byteOffset\": -4", "'byteOffset' has a value"},
        {"\"count\": 4", "\"count\": 5", "past the end of buffer view 0"},
        {"\"count\": 4", "\"count\": 3", "no vertex 3"},
        {"\"count\": 4", "\"count\": 5000001", "limit of 5000000 vertices"},
        {"\"count\": 6", "\"count\": 30000003", "limit of 10000000 triangles"},
        {"\"count\": 6", "\"count\": 5", "do not make triangles"},
        {"\"bufferView\": 0,", "", "an accessor has no data"},
        {"\"POSITION\": 0", "\"POSITION\": 7", "no accessor 7"},
        {"\"POSITION\": 0", "\"NORMAL\": 0", "no positions"},
        {"\"indices\": 1", "\"mode\": 1", "no triangles"},
        {"5123", "5126", "unsigned integers"},
        {"\"mesh\": 0", "\"mesh\": 2", "no mesh 2"},
        {"\"mesh\": 0", R"("mesh": "0")", "'mesh' has a value"},
        {"\"mesh\": 0", R"("children": [0])", "do not form a tree"},
        {"\"mesh\": 0", R"("scale": [1, 2])", "needs 3 numbers"},
        {"\"mesh\": 0", R"("mesh": 0, "scale": [1e308, 1, 1], "translation": [1e308, 0, 0])", "not a finite number"},
    };
    for (const auto& [before, after, words] : cases) expect_error(load_edited({{before, after}}), words);
}

TEST(Gltf, DeepNestingDoesNotOverflowTheStack) {
    constexpr std::size_t depth = 30'000;
    const std::string extras = "\"extras\": " + std::string(depth, '[') + std::string(depth, ']');
    EXPECT_EQ(mesh_of(load_edited({{"\"scene\": 0", extras}})).triangle_count(), 2U);
    std::string nested;
    for (std::size_t i = 0; i < depth; ++i) nested += "\"values\": {";
    expect_error(load_edited({{"\"scene\": 0", nested + std::string(depth, '}')}}),
                 "nested deeper than the limit of 100");
}

TEST(Gltf, EveryCutIsReported) {
    const std::string glb = square_glb();
    for (std::size_t size = 4; size < glb.size(); ++size) expect_error(load_glb(glb.substr(0, size)), "cut off");
    const std::string json = square_json();
    for (std::size_t size = 1; size < json.size(); ++size) expect_error(load_glb(json.substr(0, size)), "cut off");
}

TEST(Gltf, ADamagedFileGivesAnErrorOrASoundMesh) {
    for (int seed = 0; seed < 1500; ++seed) {
        Dice dice(seed);
        std::string glb = square_glb();
        const int byte = dice.chance(0.5) ? dice.from_to('0', '9') : dice.from_to(0, 255);
        glb[dice.from_to(0, static_cast<int>(glb.size()) - 1)] = static_cast<char>(byte);
        const std::variant<Mesh, LoadError> result = load_glb(glb);
        const auto* mesh = std::get_if<Mesh>(&result);
        if (mesh == nullptr) continue;
        ASSERT_FALSE(mesh->triangles.empty()) << "seed " << seed;
        for (const auto& triangle : mesh->triangles) {
            for (const std::uint32_t index : triangle) ASSERT_LT(index, mesh->vertex_count()) << "seed " << seed;
        }
    }
}

}  // namespace
}  // namespace cbp::space
