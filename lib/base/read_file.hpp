// Reads the files that a scenario is made of.
#pragma once

#include <functional>
#include <string>
#include <variant>

#include "base/limits.hpp"

namespace cbp {

struct LoadError {
    std::string message;
    bool is_folder = false;  // and so it may be listed
};

// Gives a file's bytes, or a reason such as "there is no such file". Whoever loads a scenario may supply their own.
using ReadFile = std::function<std::variant<std::string, LoadError>(const std::string& path)>;

// Only a regular file, of at most `most_bytes`.
std::variant<std::string, LoadError> read_file_up_to(const std::string& path, std::size_t most_bytes);

inline std::variant<std::string, LoadError> read_from_disk(const std::string& path) {
    return read_file_up_to(path, limits::file_bytes);
}

}  // namespace cbp
