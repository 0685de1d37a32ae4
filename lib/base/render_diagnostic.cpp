// A diagnostic as text, with an excerpt of its line.
#include <fmt/core.h>

#include <algorithm>

#include "base/diagnostics.hpp"

namespace cbp {
namespace {

// A line longer than this many bytes is cut down to the part around the caret.
constexpr std::size_t excerpt_bytes = 160;
constexpr std::size_t bytes_before_caret = 60;
// Messages quote what the user wrote, which can be of any length.
constexpr std::size_t message_bytes = 1'000;

constexpr std::string_view bold = "1";
constexpr std::string_view red = "1;31";
constexpr std::string_view green = "1;32";
constexpr std::string_view magenta = "1;35";
constexpr std::string_view cyan = "1;36";

std::string painted(std::string_view text, std::string_view style, bool colour) {
    return colour ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : std::string(text);
}

std::size_t character_start(std::string_view text, std::size_t at) {
    if (at >= text.size()) return text.size();
    while (at > 0 && !starts_character(text[at])) --at;
    return at;
}

std::size_t width(std::string_view text) { return std::ranges::count_if(text, starts_character); }

// A tab would shift the caret, and other control characters could drive the terminal.
std::string printable(std::string_view text) {
    std::string result(text);
    std::ranges::replace_if(result, [](unsigned char c) { return (c < ' ' && c != '\n') || c == 0x7f; }, ' ');
    return result;
}

std::string shortened(std::string_view text) {
    if (text.size() <= message_bytes) return printable(text);
    return printable(text.substr(0, character_start(text, message_bytes))) + "...";
}

std::string excerpt(Span span, const Location& where, const Sources& sources, bool colour) {
    const std::string_view line = where.line_text;
    const std::size_t line_start = line.data() - sources.text(span.file).data();
    const std::size_t caret = std::min<std::size_t>(span.begin - line_start, line.size());
    const bool cut = line.size() > excerpt_bytes && caret > bytes_before_caret;
    const std::size_t from = cut ? character_start(line, caret - bytes_before_caret) : 0;
    const std::size_t to = std::max(caret, character_start(line, from + excerpt_bytes));

    const std::string_view lead = cut ? "..." : "";
    const std::size_t length = std::min<std::size_t>(span.end > span.begin ? span.end - span.begin : 0, to - caret);
    const std::string marks = "^" + std::string(std::max<std::size_t>(width(line.substr(caret, length)), 1) - 1, '~');
    const std::string number = fmt::format("{:>5}", where.line);
    return fmt::format("{} | {}{}{}\n{} | {}{}\n", number, lead, printable(line.substr(from, to - from)),
                       to < line.size() ? "..." : "", std::string(number.size(), ' '),
                       std::string(lead.size() + width(line.substr(from, caret - from)), ' '),
                       painted(marks, green, colour));
}

std::string entry(Span span, std::string_view label, std::string_view message, const Sources& sources, bool colour) {
    const Location where = sources.locate(span);
    if (where.line == 0) return fmt::format("{} {}\n", label, shortened(message));
    const std::string place = fmt::format("{}:{}:{}:", where.path, where.line, where.column);
    return fmt::format("{} {} {}\n{}", painted(place, bold, colour), label, shortened(message),
                       excerpt(span, where, sources, colour));
}

}  // namespace

std::string render(const Diagnostic& diagnostic, const Sources& sources, bool colour) {
    const std::string label =
        diagnostic.severity == Severity::error ? painted("error:", red, colour) : painted("warning:", magenta, colour);
    std::string out = entry(diagnostic.span, label, diagnostic.message, sources, colour);
    if (!diagnostic.hint.empty()) {
        out += fmt::format("  {} {}\n", painted("hint:", cyan, colour), shortened(diagnostic.hint));
    }
    for (const Note& note : diagnostic.notes) {
        out += entry(note.span, painted("note:", cyan, colour), note.message, sources, colour);
    }
    return out;
}

}  // namespace cbp
