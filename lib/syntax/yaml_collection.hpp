// Makes lists and maps of the nodes that yaml-cpp found in them.
#pragma once

#include <span>

#include "syntax/yaml.hpp"

namespace cbp::syntax {

// A map's children are its keys and values in turn. Repeated keys and values cut at a comma are reported and mended,
// and `<<` is merged.
void fill_collection(YamlNode& collection, std::span<YamlNode* const> children, const Sources& sources,
                     Diagnostics& diagnostics);

}  // namespace cbp::syntax
