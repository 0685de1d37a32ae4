#include "view/text.hpp"

#include <utf8.h>

#include <algorithm>
#include <array>

namespace cbp::view {
namespace {

struct Range {
    char32_t first, last;
};

constexpr std::array<Range, 6> zero_width{
    {{0x300, 0x36f}, {0x591, 0x5bd}, {0x64b, 0x65f}, {0x200b, 0x200f}, {0x202a, 0x202e}, {0xfe00, 0xfe0f}}};
constexpr std::array<Range, 7> double_width{{{0x1100, 0x115f},
                                             {0x2e80, 0xa4cf},
                                             {0xac00, 0xd7a3},
                                             {0xf900, 0xfaff},
                                             {0xff00, 0xff60},
                                             {0x1f300, 0x1faff},
                                             {0x20000, 0x3fffd}}};

std::size_t width_of(char32_t character) {
    const auto has = [&](Range range) { return character >= range.first && character <= range.last; };
    return std::ranges::any_of(zero_width, has) ? 0 : std::ranges::any_of(double_width, has) ? 2 : 1;
}

// How many of its bytes fit.
std::size_t fitting(std::string_view text, std::size_t columns) {
    std::size_t used = 0;
    for (auto at = text.begin(); at < text.end();) {
        const auto start = at;
        used += width_of(utf8::unchecked::next(at));
        if (used > columns) return static_cast<std::size_t>(start - text.begin());
    }
    return text.size();
}

}  // namespace

std::string printable(std::string_view text) {
    std::string result;
    for (auto at = text.begin(); at < text.end();) {
        const auto start = at;
        const char32_t character = utf8::unchecked::next(at);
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

std::size_t columns_of(std::string_view text) {
    std::size_t columns = 0;
    for (auto at = text.begin(); at < text.end();) columns += width_of(utf8::unchecked::next(at));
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
