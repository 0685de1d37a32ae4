// tinygltf reads every image, skips a value of the wrong type, recurses without limit and can read past the end of a
// GLB. So it is given a checked document that holds only geometry, with the buffers already read.
#include <charconv>
#include <climits>
#include <nlohmann/json.hpp>
#include <optional>

#include "space/gltf.hpp"

namespace cbp::space::gltf {
namespace {

using Json = nlohmann::json;

constexpr int most_json_depth = 100;
constexpr std::size_t longest_library_message = 200;

struct Container {
    std::string_view json;
    std::optional<std::string_view> binary;
};

std::string_view take_bytes(std::string_view& bytes, std::size_t count) {
    if (count > bytes.size()) throw BadMesh("the file is cut off");
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return taken;
}

std::uint32_t take_u32(std::string_view& bytes) {
    const std::string_view four = take_bytes(bytes, 4);
    std::uint32_t value = 0;
    for (int i = 3; i >= 0; --i) value = value << 8 | static_cast<unsigned char>(four[i]);
    return value;
}

Container open_container(std::string_view file) {
    if (!file.starts_with("glTF")) return {file, std::nullopt};
    constexpr std::size_t header_bytes = 12;
    std::string_view header = file.substr(4);
    if (take_u32(header) != 2) throw BadMesh("only glTF 2 is supported");
    std::string_view chunks = take_bytes(file, take_u32(header));
    take_bytes(chunks, header_bytes);
    Container container;
    while (!chunks.empty()) {
        const std::uint32_t length = take_u32(chunks);
        const std::string_view type = take_bytes(chunks, 4);
        const std::string_view content = take_bytes(chunks, length);
        if (type == "JSON") container.json = content;
        if (type == std::string_view("BIN\0", 4)) container.binary = content;
    }
    return container;
}

Json parse_json(std::string_view text) {
    try {
        return Json::parse(text.begin(), text.end());
    } catch (const Json::parse_error& error) {
        if (error.byte > text.size()) throw BadMesh("the file is cut off");
        throw BadMesh("it is not valid JSON at byte " + std::to_string(error.byte));
    }
}

// Compression and the like change what the buffers mean. Extensions about looks can be ignored.
void check_supported(const Json& document) {
    const auto asset = document.find("asset");
    if (asset == document.end() || !asset->contains("version"))
        throw BadMesh("it is not glTF: it has no asset.version");
    if (!asset->at("version").get<std::string>().starts_with("2.")) throw BadMesh("only glTF 2 is supported");
    const auto required = document.find("extensionsRequired");
    if (required == document.end()) return;
    for (const Json& extension : *required) {
        const auto name = extension.get<std::string>();
        const auto mentions = [&](const char* word) { return name.find(word) != std::string::npos; };
        if (name == "KHR_mesh_quantization" || mentions("_materials_") || mentions("_texture_") ||
            mentions("_lights_")) {
            continue;
        }
        throw BadMesh("it needs the extension " + excerpt(name) + ", which is not supported; export it without");
    }
}

bool is_count(const Json& value) { return value.is_number_unsigned() && value.get<std::uint64_t>() <= INT_MAX; }
bool is_number(const Json& value) { return value.is_number(); }
bool is_object(const Json& value) { return value.is_object(); }
bool is_list_of(const Json& value, bool (*test)(const Json&)) {
    return value.is_array() && std::all_of(value.begin(), value.end(), test);
}
bool is_one_of(std::string_view key, std::initializer_list<std::string_view> keys) {
    return std::find(keys.begin(), keys.end(), key) != keys.end();
}

// Whether a member has the type that glTF gives it, or nothing if geometry does not depend on it.
std::optional<bool> is_well_typed(std::string_view parent, std::string_view key, const Json& value) {
    if (key == "nodes") return is_list_of(value, parent == "scenes" ? is_count : is_object);
    if (key == "indices") return parent == "sparse" ? value.is_object() : is_count(value);
    if (key == "children") return is_list_of(value, is_count);
    if (key == "normalized") return value.is_boolean();
    if (is_one_of(key, {"uri", "type", "version"})) return value.is_string();
    if (is_one_of(key, {"asset", "attributes", "sparse", "values"})) return value.is_object();
    if (is_one_of(key, {"matrix", "translation", "rotation", "scale"})) return is_list_of(value, is_number);
    if (is_one_of(key, {"scenes", "meshes", "primitives", "accessors", "bufferViews", "buffers"})) {
        return is_list_of(value, is_object);
    }
    if (is_one_of(key, {"scene", "mesh", "mode", "POSITION", "bufferView", "buffer", "byteOffset", "byteLength",
                        "byteStride", "componentType", "count"})) {
        return is_count(value);
    }
    return std::nullopt;
}

Json geometry_of(const Json& value, const std::string& name, int depth) {
    if (!value.is_structured()) return value;
    if (depth >= most_json_depth)
        throw BadMesh("its JSON is nested deeper than the limit of " + std::to_string(most_json_depth));
    Json kept(value.type());
    if (value.is_array()) {
        for (const Json& item : value) kept.push_back(geometry_of(item, name, depth + 1));
        return kept;
    }
    if (name == "primitives" && !value.contains("attributes")) throw BadMesh("a primitive has no attributes");
    for (auto member = value.begin(); member != value.end(); ++member) {
        const std::optional<bool> well_typed = is_well_typed(name, member.key(), *member);
        if (!well_typed) continue;
        if (!*well_typed) throw BadMesh("'" + member.key() + "' has a value of the wrong type or out of range");
        kept[member.key()] = geometry_of(*member, member.key(), depth + 1);
    }
    return kept;
}

std::string path_of_uri(const std::string& uri) {
    if (uri.find("://") != std::string::npos) throw BadMesh("its buffer '" + excerpt(uri) + "' is not a local file");
    std::string path;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        unsigned char byte = 0;
        const bool is_escape = uri[i] == '%' && i + 2 < uri.size() &&
                               std::from_chars(&uri[i + 1], &uri[i + 3], byte, 16).ptr == &uri[i + 3];
        path += is_escape ? static_cast<char>(byte) : uri[i];
        if (is_escape) i += 2;
    }
    if (path.find('\0') != std::string::npos) throw BadMesh("the path of a buffer contains a zero byte");
    return path;
}

// Reads each buffer that is not embedded as text, and makes its URI its place in the result.
std::vector<std::string> read_buffers(Json& buffers, const Container& container, MeshFiles& files) {
    std::vector<std::string> contents;
    for (std::size_t index = 0; index < buffers.size(); ++index) {
        Json& buffer = buffers[index];
        const std::string name = "buffer " + std::to_string(index);
        const auto uri = buffer.value<std::string>("uri", "");
        if (uri.starts_with("data:")) {
            if (!tinygltf::IsDataURI(uri)) throw BadMesh(name + " is embedded in a form that is not supported");
            continue;
        }
        if (uri.empty() && (index != 0 || !container.binary)) throw BadMesh(name + " has no data");
        std::string bytes = uri.empty() ? std::string(*container.binary) : files.read_buffer(path_of_uri(uri));
        const auto length = buffer.value<std::size_t>("byteLength", 0);
        if (bytes.size() < length) {
            throw BadMesh(name + " is cut off: it has " + std::to_string(bytes.size()) + " of " +
                          std::to_string(length) + " bytes");
        }
        if (length == 0) throw BadMesh(name + " has no byteLength");
        bytes.resize(length);
        buffer["uri"] = std::to_string(contents.size());
        contents.push_back(std::move(bytes));
    }
    return contents;
}

tinygltf::Model run_library(const std::string& json, std::vector<std::string>& buffers) {
    tinygltf::FsCallbacks callbacks{};
    callbacks.FileExists = [](const std::string&, void*) { return true; };
    callbacks.ExpandFilePath = [](const std::string& place, void*) { return place; };
    callbacks.ReadWholeFile = [](std::vector<unsigned char>* out, std::string*, const std::string& place, void* all) {
        const std::string& bytes = static_cast<std::vector<std::string>*>(all)->at(std::stoul(place));
        out->assign(bytes.begin(), bytes.end());
        return true;
    };
    callbacks.user_data = &buffers;
    tinygltf::TinyGLTF library;
    library.SetFsCallbacks(callbacks);

    tinygltf::Model model;
    std::string error;
    std::string warning;
    if (!library.LoadASCIIFromString(&model, &error, &warning, json.data(), static_cast<unsigned>(json.size()), "")) {
        throw BadMesh("it is not valid glTF: " + excerpt(error.substr(0, error.find('\n')), longest_library_message));
    }
    return model;
}

}  // namespace

tinygltf::Model parse(std::string_view bytes, MeshFiles& files) {
    const Container container = open_container(bytes);
    try {
        const Json document = parse_json(container.json);
        check_supported(document);
        Json geometry = geometry_of(document, "", 0);
        std::vector<std::string> buffers = read_buffers(geometry["buffers"], container, files);
        return run_library(geometry.dump(), buffers);
    } catch (const Json::exception& error) {
        throw BadMesh("it is not valid glTF: " + excerpt(error.what(), longest_library_message));
    }
}

}  // namespace cbp::space::gltf
