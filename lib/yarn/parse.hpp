// From a .yarn file to its nodes.
#pragma once

#include "base/diagnostics.hpp"
#include "yarn/ast.hpp"

namespace cbp::yarn {

// Options and conditions within each other. Each level costs stack in every later step.
constexpr std::size_t block_depth = 200;

// Adds to the script, and reports each line's first mistake. False if there were any.
bool parse(const Sources& sources, std::uint32_t file, Script& script, Diagnostics& diagnostics);

}  // namespace cbp::yarn
