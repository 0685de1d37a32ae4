// Which files a path to Yarn stands for, and the script that they make together.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/read_file.hpp"
#include "yarn/ast.hpp"

namespace cbp::yarn {

bool can_read(const std::string& path, const ReadFile& read_file);
// Whether it is a .yarn or a .yarnproject that can be read, or a folder with a .yarn somewhere in it.
bool is_yarn(const std::string& path, const ReadFile& read_file);

// Each path has the span that named it. Nothing after any error. A folder is listed only if `read_file` calls it one.
std::optional<Script> read_script(const std::vector<Name>& paths, const ReadFile& read_file, Sources& sources,
                                  Diagnostics& diagnostics);

}  // namespace cbp::yarn
