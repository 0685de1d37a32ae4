#pragma once

#include <string>
#include <string_view>

namespace cbp::fuzz {

// Changes a word, a number or a line. A changed byte seldom gets past the parser, and these often reach a run.
std::string mutated(std::string_view text, unsigned seed);

}  // namespace cbp::fuzz
