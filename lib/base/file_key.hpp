#pragma once

#include <string>

namespace cbp {

// The same for every path that leads to one file, which need not exist.
std::string file_key(const std::string& path);

}  // namespace cbp
