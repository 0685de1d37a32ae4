// Loading meshes from files that are held in memory.
#pragma once

#include <gtest/gtest.h>

#include <map>

#include "space/mesh.hpp"

namespace cbp::space {

using Triangles = decltype(Mesh::triangles);

struct FakeFiles {
    std::variant<Mesh, LoadError> load(const std::string& path) {
        return load_mesh(path, [this](const std::string& wanted) -> std::variant<std::string, LoadError> {
            asked_for.push_back(wanted);
            if (!contents.contains(wanted)) return LoadError{"no such file"};
            return contents.at(wanted);
        });
    }

    std::map<std::string, std::string> contents;
    std::vector<std::string> asked_for;
};

inline Mesh mesh_of(const std::variant<Mesh, LoadError>& result) {
    if (const auto* mesh = std::get_if<Mesh>(&result)) return *mesh;
    ADD_FAILURE() << std::get<LoadError>(result).message;
    return {};
}

inline void expect_error(const std::variant<Mesh, LoadError>& result, const std::string& words) {
    const auto* error = std::get_if<LoadError>(&result);
    ASSERT_NE(error, nullptr) << "expected: " << words;
    EXPECT_NE(error->message.find(words), std::string::npos) << error->message << "\nexpected: " << words;
}

}  // namespace cbp::space
