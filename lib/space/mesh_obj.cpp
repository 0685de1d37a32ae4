// tinyobjloader reads a missing or misspelt number as 0, so it is given only statements that have been checked.
#include <tiny_obj_loader.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "space/mesh_formats.hpp"

namespace cbp::space {
namespace {

constexpr std::string_view blanks = " \t";

[[noreturn]] void fail_at(std::size_t line, const std::string& message) {
    throw BadMesh("line " + std::to_string(line) + ": " + message);
}

std::string_view take_word(std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    const std::string_view word = text.substr(0, text.find_first_of(blanks));
    text.remove_prefix(word.size());
    return word;
}

// Without its ending or its comment.
std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
    return line.substr(0, line.find('#'));
}

template <typename Number>
bool is_number(std::string_view word) {
    if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
    Number value{};
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    return error == std::errc{} && end == word.data() + word.size() && std::isfinite(static_cast<double>(value));
}

void check_vertex(std::string_view words, std::size_t line) {
    for (int axis = 0; axis < 3; ++axis) {
        const std::string_view word = take_word(words);
        if (word.empty()) fail_at(line, "a vertex needs three numbers");
        if (!is_number<double>(word)) fail_at(line, "'" + excerpt(word) + "' is not a finite number");
    }
}

void check_face(std::string_view words, std::size_t line) {
    std::size_t corners = 0;
    for (std::string_view word = take_word(words); !word.empty(); word = take_word(words)) {
        if (!is_number<int>(word.substr(0, word.find('/'))) || std::count(word.begin(), word.end(), '/') > 2) {
            fail_at(line, "'" + excerpt(word) + "' is not the number of a vertex");
        }
        ++corners;
    }
    if (corners < 3) fail_at(line, "a face needs at least three corners");
}

struct Geometry {
    std::string statements;  // `v` and `f`, one a line
    std::vector<std::size_t> face_lines;
    std::size_t vertex_count = 0;
};

Geometry checked_geometry(std::string_view text) {
    if (text.find('\0') != std::string_view::npos) throw BadMesh("it is not an OBJ file in ASCII or UTF-8");
    Geometry geometry;
    std::string statement;
    for (std::size_t line = 1; !text.empty(); ++line) {
        statement = take_line(text);
        for (; statement.ends_with('\\'); ++line) {
            statement.back() = ' ';
            statement += take_line(text);
        }
        std::string_view words = statement;
        const std::string_view keyword = take_word(words);
        if (keyword == "v") {
            check_vertex(words, line);
            ++geometry.vertex_count;
        } else if (keyword == "f") {
            check_face(words, line);
            geometry.face_lines.push_back(line);
        } else if (keyword == "surf") {
            fail_at(line, "free-form surfaces are not supported");
        } else {
            continue;
        }
        geometry.statements.append(statement).push_back('\n');
    }
    return geometry;
}

// tinyobjloader's last bits are inexact and depend on the C library. This gives back the number that was written.
double as_written(double parsed) {
    constexpr int digits = 12;
    std::array<char, 32> text{};
    const char* end =
        std::to_chars(text.data(), text.data() + text.size(), parsed, std::chars_format::general, digits).ptr;
    std::from_chars(text.data(), end, parsed);
    return parsed;
}

struct Builder {
    void add_face(const tinyobj::index_t* corners, int count) {
        const std::size_t line = geometry.face_lines[faces++];
        const auto vertex = [&](int corner) {
            // A negative number counts back from the latest vertex.
            const std::int64_t written = corners[corner].vertex_index;
            const std::int64_t index = written < 0 ? std::ssize(mesh.positions) + written : written - 1;
            if (index < 0 || index >= static_cast<std::int64_t>(geometry.vertex_count)) {
                fail_at(line, "there is no vertex " + std::to_string(written));
            }
            return static_cast<std::uint32_t>(index);
        };
        check_mesh_size(geometry.vertex_count, mesh.triangles.size() + count - 2);
        for (int corner = 2; corner < count; ++corner) {
            mesh.triangles.push_back({vertex(0), vertex(corner - 1), vertex(corner)});
        }
    }

    const Geometry& geometry;
    Mesh mesh;
    std::size_t faces = 0;
};

}  // namespace

Mesh load_obj(std::string_view text) {
    const Geometry geometry = checked_geometry(text);
    check_mesh_size(geometry.vertex_count, geometry.face_lines.size());

    tinyobj::callback_t callbacks;
    callbacks.vertex_cb = [](void* builder, double x, double y, double z, double /*w*/) {
        static_cast<Builder*>(builder)->mesh.positions.push_back({as_written(x), as_written(y), as_written(z)});
    };
    callbacks.index_cb = [](void* builder, tinyobj::index_t* corners, int count) {
        static_cast<Builder*>(builder)->add_face(corners, count);
    };
    Builder builder{geometry};
    std::istringstream stream(geometry.statements);
    tinyobj::LoadObjWithCallback(stream, callbacks, &builder);
    return std::move(builder.mesh);
}

}  // namespace cbp::space
