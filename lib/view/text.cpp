#include "view/text.hpp"

#include <utf8.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <span>

namespace cbp::view {
namespace {

struct Range {
    char32_t first, last;
};

constexpr std::array<Range, 7> zero_width{{{0x300, 0x36f},
                                           {0x591, 0x5bd},
                                           {0x64b, 0x65f},
                                           {0x200b, 0x200f},
                                           {0x202a, 0x202e},
                                           {0x2066, 0x2069},
                                           {0xfe00, 0xfe0f}}};
constexpr std::array<Range, 7> double_width{{{0x1100, 0x115f},
                                             {0x2e80, 0xa4cf},
                                             {0xac00, 0xd7a3},
                                             {0xf900, 0xfaff},
                                             {0xff00, 0xff60},
                                             {0x1f300, 0x1faff},
                                             {0x20000, 0x3fffd}}};

constexpr std::array<Range, 8> directional{{{0x590, 0x8ff},
                                            {0x200f, 0x200f},
                                            {0x202a, 0x202e},
                                            {0x2066, 0x2069},
                                            {0xfb1d, 0xfdff},
                                            {0xfe70, 0xfefc},
                                            {0x10800, 0x10fff},
                                            {0x1e800, 0x1efff}}};
constexpr std::array<Range, 1> isolate_starts{{{0x2066, 0x2068}}};
constexpr char32_t first_strong_isolate = 0x2068;
constexpr char32_t isolate_end = 0x2069;

bool is_in(std::span<const Range> ranges, char32_t character) {
    return std::ranges::any_of(ranges,
                               [&](Range range) { return character >= range.first && character <= range.last; });
}

// A trace from a file may hold any bytes. One that starts no character is taken alone.
char32_t take_character(std::string_view::iterator& at, std::string_view::iterator end) {
    constexpr std::ptrdiff_t longest = 4;
    const bool is_ascii = static_cast<unsigned char>(*at) < 0x80;
    if (is_ascii || utf8::find_invalid(at, at + std::min(longest, end - at)) != at) return utf8::unchecked::next(at);
    ++at;
    return U'\ufffd';
}

std::size_t width_of(char32_t character) {
    return is_in(zero_width, character) ? 0 : is_in(double_width, character) ? 2 : 1;
}

// How many of its bytes fit.
std::size_t fitting(std::string_view text, std::size_t columns) {
    std::size_t used = 0;
    for (auto at = text.begin(); at < text.end();) {
        const auto start = at;
        used += width_of(take_character(at, text.end()));
        if (used > columns) return static_cast<std::size_t>(start - text.begin());
    }
    return text.size();
}

}  // namespace

std::string printable(std::string_view text) {
    std::string result;
    for (auto at = text.begin(); at < text.end();) {
        const auto start = at;
        const char32_t character = take_character(at, text.end());
        const bool is_control = character < 0x20 || (character >= 0x7f && character < 0xa0);
        if (is_control || character == 0xfffe || character == 0xffff)
            result += ' ';
        else
            result.append(start, at);
    }
    return result;
}

std::string xml_text(std::string_view text) {
    std::string result;
    for (const char byte : printable(text)) {
        switch (byte) {
        case '&': result += "&amp;"; break;
        case '<': result += "&lt;"; break;
        case '>': result += "&gt;"; break;
        case '"': result += "&quot;"; break;
        default: result += byte;
        }
    }
    return result;
}

std::string isolated(std::string_view text) {
    std::string result;
    const auto add = [&](char32_t character) { utf8::unchecked::append(character, std::back_inserter(result)); };
    add(first_strong_isolate);
    bool is_needed = false;
    std::size_t open = 1;
    for (auto at = text.begin(); at < text.end();) {
        const char32_t character = take_character(at, text.end());
        is_needed |= is_in(directional, character);
        // The text's own isolates must neither end ours nor outlast it.
        if (character == isolate_end && open == 1) continue;
        if (character == isolate_end) --open;
        if (is_in(isolate_starts, character)) ++open;
        add(character);
    }
    for (; open > 0; --open) add(isolate_end);
    return is_needed ? result : std::string(text);
}

std::size_t columns_of(std::string_view text) {
    std::size_t columns = 0;
    for (auto at = text.begin(); at < text.end();) columns += width_of(take_character(at, text.end()));
    return columns;
}

std::string clipped(std::string_view text, std::size_t columns) {
    if (fitting(text, columns) == text.size()) return std::string(text);
    return columns == 0 ? "" : std::string(text.substr(0, fitting(text, columns - 1))) + "…";
}

std::vector<std::string> wrapped(std::string_view text, std::size_t columns, std::size_t most_lines) {
    std::vector<std::string> lines;
    while (!text.empty()) {
        const std::size_t fits = fitting(text, columns);
        if (fits == text.size() || fits == 0 || lines.size() + 1 == most_lines) {
            lines.push_back(clipped(text, columns));
            break;
        }
        const std::size_t space = text.rfind(' ', fits);
        const bool at_space = space != std::string_view::npos && space > 0;
        lines.emplace_back(text.substr(0, at_space ? space : fits));
        text.remove_prefix(at_space ? space + 1 : fits);
    }
    return lines;
}

}  // namespace cbp::view
