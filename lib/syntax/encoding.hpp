// From the bytes of a file to text, and what counts as a letter in it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/diagnostics.hpp"

namespace cbp::syntax {

// Adds UTF-8, or UTF-16 with a byte order mark, to `sources` as UTF-8 with no mark and `\n` for line ends.
// Anything else, and control characters, are reported and give nothing.
std::optional<std::uint32_t> add_source(std::string path, std::string bytes, Sources& sources,
                                        Diagnostics& diagnostics);

bool is_utf8(std::string_view text);

// The rest take valid UTF-8.
std::u32string code_points(std::string_view text);
std::string to_utf8(char32_t character);
std::size_t character_bytes(std::string_view text, std::size_t at);

// Where the run of letters, digits and `_` that starts at `at` ends. Letters of any script count.
std::size_t word_end(std::string_view text, std::size_t at);

template <class Visit>
void for_each_word(std::string_view text, Visit visit) {
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t end = word_end(text, at);
        if (end > at) visit(text.substr(at, end - at));
        at = end > at ? end : at + character_bytes(text, at);
    }
}

constexpr bool is_space(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Trimmed, with each run of white space made one space.
std::string one_line(std::string_view text);

}  // namespace cbp::syntax
