// yaml-cpp tells only where a node starts. These find the rest of a scalar in the source.
#pragma once

#include <string_view>

#include "syntax/yaml.hpp"

namespace cbp::syntax {

// Past any anchor, white space and comments at `at`.
std::size_t skip_anchor(std::string_view source, std::size_t at);

// One past the quote that closes the one at `at`, or npos.
std::size_t quoted_end(std::string_view source, std::size_t at);

// Completes a node whose text and `span.begin` are set. False if it has a quote that is never closed.
bool locate_scalar(YamlNode& node, std::string_view source);

}  // namespace cbp::syntax
