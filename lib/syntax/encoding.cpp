#include "syntax/encoding.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <iterator>

namespace cbp::syntax {
namespace {

constexpr std::string_view utf8_mark = "\xef\xbb\xbf";
constexpr std::string_view little_endian_mark = "\xff\xfe";
constexpr std::string_view big_endian_mark = "\xfe\xff";

std::optional<std::string> from_utf16(std::string_view bytes) {
    if (bytes.size() % 2 != 0) return std::nullopt;
    const std::size_t high = bytes.starts_with(big_endian_mark) ? 0 : 1;
    std::u16string units;
    for (std::size_t at = 2; at < bytes.size(); at += 2) {
        units += static_cast<char16_t>(static_cast<unsigned char>(bytes[at + high]) << 8 |
                                       static_cast<unsigned char>(bytes[at + 1 - high]));
    }
    try {
        std::string text;
        utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
        return text;
    } catch (const utf8::exception&) {
        return std::nullopt;
    }
}

void unify_line_ends(std::string& text) {
    std::size_t kept = text.find('\r');
    if (kept == std::string::npos) return;
    for (std::size_t at = kept; at < text.size(); ++at) {
        if (text[at] == '\r' && text[at + 1] == '\n') continue;
        text[kept++] = text[at] == '\r' ? '\n' : text[at];
    }
    text.resize(kept);
}

// Everything beyond ASCII but the blocks of spaces, punctuation and symbols, which get pasted in by mistake.
bool is_foreign_letter(char32_t c) {
    constexpr std::array<std::pair<char32_t, char32_t>, 9> others{{{0x80, 0xbf},
                                                                   {0xd7, 0xd7},
                                                                   {0xf7, 0xf7},
                                                                   {0x2000, 0x2bff},
                                                                   {0x3000, 0x3004},
                                                                   {0x3008, 0x3020},
                                                                   {0xfe00, 0xff20},
                                                                   {0xfff0, 0xffff},
                                                                   {0x1f000, 0x1faff}}};
    return std::ranges::none_of(others, [c](const auto& range) { return c >= range.first && c <= range.second; });
}

}  // namespace

std::optional<std::uint32_t> add_source(std::string path, std::string bytes, Sources& sources,
                                        Diagnostics& diagnostics) {
    const std::string hint = "save the file as UTF-8";
    if (bytes.starts_with(little_endian_mark) || bytes.starts_with(big_endian_mark)) {
        std::optional<std::string> text = from_utf16(bytes);
        if (!text) {
            diagnostics.error({sources.add(std::move(path), ""), 0, 0}, "this is not valid UTF-16", hint);
            return std::nullopt;
        }
        bytes = std::move(*text);
    }
    if (bytes.starts_with(utf8_mark)) bytes.erase(0, utf8_mark.size());
    unify_line_ends(bytes);

    if (const auto bad = utf8::find_invalid(bytes.begin(), bytes.end()); bad != bytes.end()) {
        const auto at = static_cast<std::uint32_t>(bad - bytes.begin());
        std::string shown(bytes.begin(), bad);
        // The padding lets a sequence that the end cuts short be replaced like any other.
        const std::string rest = bytes.substr(at, bytes.find('\n', at) - at) + "\n\n\n";
        utf8::replace_invalid(rest.begin(), rest.end(), std::back_inserter(shown));
        diagnostics.error({sources.add(std::move(path), std::move(shown)), at, at + 1}, "this is not valid UTF-8",
                          hint);
        return std::nullopt;
    }

    const std::uint32_t file = sources.add(std::move(path), std::move(bytes));
    const std::string& text = sources.text(file);
    const auto control = std::ranges::find_if(text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; });
    if (control == text.end()) return file;
    const auto at = static_cast<std::uint32_t>(control - text.begin());
    diagnostics.error({file, at, at + 1}, fmt::format("control character U+{:04X} in the text", int{*control}),
                      *control == 0 ? hint : "remove it");
    return std::nullopt;
}

bool is_utf8(std::string_view text) { return utf8::is_valid(text.begin(), text.end()); }

std::u32string code_points(std::string_view text) {
    std::u32string result;
    utf8::unchecked::utf8to32(text.begin(), text.end(), std::back_inserter(result));
    return result;
}

std::string to_utf8(char32_t character) { return utf8::utf32to8(std::u32string(1, character)); }

std::size_t character_bytes(std::string_view text, std::size_t at) {
    std::size_t end = at + 1;
    while (end < text.size() && !starts_character(text[end])) ++end;
    return end - at;
}

std::size_t word_end(std::string_view text, std::size_t at) {
    while (at < text.size()) {
        const char c = text[at];
        if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_') {
            ++at;
        } else if (static_cast<unsigned char>(c) >= 0x80 &&
                   is_foreign_letter(utf8::unchecked::peek_next(text.begin() + at))) {
            at += character_bytes(text, at);
        } else {
            break;
        }
    }
    return at;
}

std::string one_line(std::string_view text) {
    std::string line;
    for (const char c : text) {
        if (!is_space(c)) {
            line += c;
        } else if (!line.empty() && line.back() != ' ') {
            line += ' ';
        }
    }
    if (line.ends_with(' ')) line.pop_back();
    return line;
}

}  // namespace cbp::syntax
