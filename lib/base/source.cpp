#include "base/source.hpp"

#include <algorithm>

namespace cbp {
namespace {

constexpr std::uint32_t block_bytes = 256;

std::uint32_t count_characters(std::string_view text) {
    return static_cast<std::uint32_t>(std::ranges::count_if(text, starts_character));
}

}  // namespace

std::uint32_t Sources::File::characters_before(std::uint32_t offset) const {
    const std::uint32_t rest = offset % block_bytes;
    return block_characters[offset / block_bytes] +
           count_characters(std::string_view(text).substr(offset - rest, rest));
}

std::uint32_t Sources::add(std::string path, std::string text) {
    File& file = files_.emplace_back(File{std::move(path), std::move(text), {0}, {0}});
    const std::string_view all = file.text;
    for (auto at = all.find('\n'); at != std::string_view::npos; at = all.find('\n', at + 1)) {
        file.line_starts.push_back(static_cast<std::uint32_t>(at + 1));
    }
    for (std::size_t at = 0; at + block_bytes <= all.size(); at += block_bytes) {
        file.block_characters.push_back(file.block_characters.back() + count_characters(all.substr(at, block_bytes)));
    }
    return size();
}

std::string_view Sources::text(Span span) const {
    if (!span.known() || span.file > size()) return {};
    const std::string_view all = text(span.file);
    if (span.begin > all.size() || span.end < span.begin) return {};
    return all.substr(span.begin, span.end - span.begin);
}

Location Sources::locate(Span span) const {
    if (!span.known() || span.file > size()) return {};
    const File& file = files_[span.file - 1];
    const std::uint32_t offset = std::min(span.begin, static_cast<std::uint32_t>(file.text.size()));
    const auto next_line = std::ranges::upper_bound(file.line_starts, offset);
    const std::uint32_t start = *(next_line - 1);
    const std::size_t end = next_line == file.line_starts.end() ? file.text.size() : *next_line - 1;

    std::string_view line = std::string_view(file.text).substr(start, end - start);
    if (line.ends_with('\r')) line.remove_suffix(1);
    return {file.path, static_cast<std::uint32_t>(next_line - file.line_starts.begin()),
            file.characters_before(offset) - file.characters_before(start) + 1, line};
}

}  // namespace cbp
