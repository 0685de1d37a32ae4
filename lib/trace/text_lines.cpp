#include "trace/text_lines.hpp"

#include <charconv>

#include "trace/input.hpp"

namespace cbp::trace {

void TextEncoder::append(std::string& out, const Event& event) {
    if (event.tick != prefix_.tick) prefix_ = {event.tick, std::to_string(event.tick) + ' '};
    out += prefix_.text;
    out += event.line;
    out += '\n';
}

std::optional<std::uint64_t> text_header_version(std::string_view line) {
    constexpr std::string_view start = header.substr(0, header.rfind(' ') + 1);
    if (!line.starts_with(start)) return std::nullopt;
    std::uint64_t version = 0;
    const char* const end = line.data() + line.size();
    const auto [stop, error] = std::from_chars(line.data() + start.size(), end, version);
    if (error != std::errc() || stop != end) return std::nullopt;
    return version;
}

void TextDecoder::decode(std::string_view text, Event& event) {
    if (!text.starts_with(prefix_.text)) read_prefix(text);
    text.remove_prefix(prefix_.text.size());
    const std::size_t space = text.find(' ');
    if (space == std::string_view::npos) throw Malformed("expected a kind after the subject");
    if (space == 0 || text[space + 1] == ' ') throw Malformed("expected single spaces between tick, subject and kind");
    event.tick = prefix_.tick;
    event.line = text;
}

void TextDecoder::read_prefix(std::string_view text) {
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), prefix_.tick);
    const std::size_t digits = stop - text.data();
    if (error == std::errc::result_out_of_range) throw Malformed("the tick is too large");
    if (error != std::errc() || !text.substr(digits).starts_with(' ')) {
        throw Malformed("expected `TICK SUBJECT KIND DETAIL`, with a whole number as the tick");
    }
    prefix_.text = text.substr(0, digits + 1);
}

}  // namespace cbp::trace
