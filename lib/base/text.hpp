// How values are written in traces, messages and JSON.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cbp {

// As JavaScript prints it: `3`, `0.1`, `1e+21`, and `-0` as `0`.
void append_number(std::string& out, double number);
std::string number_text(double number);
// With no more digits than a 32-bit float has, as Yarn prints it: 0.1 + 0.2 is `0.3`.
std::string single_text(double number);
// The finite decimal number that the text is, with any spaces around it.
std::optional<double> number_in(std::string_view text);

// In JSON quotes.
void append_quoted(std::string& out, std::string_view text);

}  // namespace cbp
