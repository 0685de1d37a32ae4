// The scenario that stands in for Yarn which is named with no scenario of its own.
#pragma once

#include <optional>
#include <string>

#include "base/read_file.hpp"

namespace cbp::yarn {

// As YAML, whose paths start from the folder that `path` is in. Nothing unless `path` is Yarn, with or without `#NODE`.
std::optional<std::string> stand_in_for(const std::string& path, const ReadFile& read_file);

// As a YAML scalar.
std::string yaml_text(std::string_view text);

}  // namespace cbp::yarn
