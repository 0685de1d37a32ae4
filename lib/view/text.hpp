// Users' text on its way into a page, a diagram or a terminal. All of it is UTF-8.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cbp::view {

// Control characters, which XML forbids and a terminal obeys, become spaces.
std::string printable(std::string_view text);
// For an element's content or a quoted attribute.
std::string xml_text(std::string_view text);
// Keeps right-to-left letters and direction marks from reordering what follows. Text without them is left as it is.
std::string isolated(std::string_view text);

// In the cells of a fixed-width font: none for an accent, two for an ideograph.
std::size_t columns_of(std::string_view text);
// Ends in an ellipsis if it had to be cut.
std::string clipped(std::string_view text, std::size_t columns);
// Breaks at spaces where it can. The last line is clipped.
std::vector<std::string> wrapped(std::string_view text, std::size_t columns, std::size_t most_lines);

}  // namespace cbp::view
