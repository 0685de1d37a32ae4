// YAML for the scenarios that commands write.
#pragma once

#include <string>
#include <string_view>

namespace cbp::syntax {

struct YamlNode;

// A scalar that reads back as this text, in block and in flow style. It is quoted unless that is plainly needless.
std::string to_yaml(std::string_view text);
// In flow style, on one line.
std::string to_yaml(const YamlNode& node);

}  // namespace cbp::syntax
