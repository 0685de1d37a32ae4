// How values are written in traces, messages and JSON.
#pragma once

#include <string>
#include <string_view>

namespace cbp {

// As JavaScript prints it: `3`, `0.1`, `1e+21`, and `-0` as `0`.
void append_number(std::string& out, double number);
std::string number_text(double number);

// In JSON quotes.
void append_quoted(std::string& out, std::string_view text);

}  // namespace cbp
