// Making inputs from the project's own files, and taking them apart.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace cbp::fuzz {

// Separates the files or requests of one input.
inline constexpr char separator = '\f';
std::vector<std::string_view> parts_of(std::string_view input);

// Removes the first byte and gives it, or else 0.
unsigned take_byte(std::string_view& input);

std::string in_project(std::string_view path);
// In order, from any depth under these folders of the project.
std::vector<std::string> project_files(std::initializer_list<std::string_view> folders, std::string_view extension);
std::string contents_of(const std::string& path);
// The blocks of the docs that are fenced as this language.
std::vector<std::string> examples_of(const std::string& language);

// The snapshot with its last bytes made the right checksum, which would otherwise keep out all that is changed.
std::string resealed(std::string_view snapshot);

}  // namespace cbp::fuzz
