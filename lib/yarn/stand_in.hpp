// The scenario that stands in for Yarn which is named with no scenario of its own.
#pragma once

#include <optional>
#include <string>

#include "base/read_file.hpp"

namespace cbp::yarn {

// As YAML, whose paths start from the folder that `path` is in. Nothing unless `path` is a .testplan, or is Yarn, with
// or without `#NODE`.
std::optional<std::string> stand_in_for(const std::string& path, const ReadFile& read_file);

}  // namespace cbp::yarn
