// From what a terminal sends to the names of keys.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cbp::view {

// Takes whole keys off the front, and leaves an escape sequence that has not ended. Ctrl-D is `end of input`.
std::vector<std::string> take_keys(std::string& bytes);

// Whether take_keys() can give this name.
bool is_terminal_key(std::string_view name);

}  // namespace cbp::view
