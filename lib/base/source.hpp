// The text of the files that a scenario was read from, and places in it.
#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace cbp {

// Bytes [begin, end) of one source. File 0 is nowhere.
struct Span {
    std::uint32_t file = 0;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;

    bool known() const { return file != 0; }
    auto operator<=>(const Span&) const = default;
};

struct Location {
    std::string_view path;
    std::uint32_t line = 0;    // from 1; 0 if the span is nowhere
    std::uint32_t column = 0;  // from 1, in characters
    std::string_view line_text;
};

// Whether a byte of UTF-8 is the first of its character.
constexpr bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) != 0x80; }

class Sources {
public:
    // Returns the number that spans use for this text, which must be UTF-8.
    std::uint32_t add(std::string path, std::string text);

    std::uint32_t size() const { return static_cast<std::uint32_t>(files_.size()); }
    const std::string& path(std::uint32_t file) const { return files_[file - 1].path; }
    const std::string& text(std::uint32_t file) const { return files_[file - 1].text; }

    std::string_view text(Span span) const;
    Location locate(Span span) const;

private:
    struct File {
        std::string path;
        std::string text;
        std::vector<std::uint32_t> line_starts;
        std::vector<std::uint32_t> block_characters;  // before each block of bytes, so that a long line costs no more

        std::uint32_t characters_before(std::uint32_t offset) const;
    };
    std::deque<File> files_;
};

}  // namespace cbp
