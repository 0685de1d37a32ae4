// Users' text stays text, wherever it is written.
#pragma once

#include <string>
#include <string_view>

namespace cbp::verify {

std::string json_text(std::string_view text);
// One word to a POSIX shell, quoted only if it has to be.
std::string shell_word(std::string_view text);

}  // namespace cbp::verify
