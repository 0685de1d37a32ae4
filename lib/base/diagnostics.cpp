#include "base/diagnostics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

#include "base/limits.hpp"

namespace cbp {
namespace {

// A line longer than this many bytes is cut down to the part around the caret.
constexpr std::size_t excerpt_bytes = 160;
constexpr std::size_t bytes_before_caret = 60;
// Messages quote what the user wrote, which can be of any length.
constexpr std::size_t message_bytes = 1'000;
// Of each severity. They are not found in the order of their lines, so more are kept than are shown.
constexpr std::size_t most_kept = 2 * limits::diagnostics;
constexpr std::size_t longest_word = 100;  // for which a likely one is sought
constexpr std::size_t most_edits = 3;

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

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

// Insertions, deletions, replacements and swaps of neighbours, whatever the case; or `enough`, if it takes no fewer.
std::size_t edit_distance(std::string_view a, std::string_view b, std::size_t enough) {
    std::array<std::array<std::size_t, longest_word + most_edits + 1>, 3> rows;
    std::iota(rows[0].begin(), rows[0].begin() + b.size() + 1, 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        auto &row = rows[i % 3], &old = rows[(i + 2) % 3], &older = rows[(i + 1) % 3];
        std::size_t least = row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (lower(a[i - 1]) == lower(b[j - 1]) ? 0 : 1)});
            if (i > 1 && j > 1 && lower(a[i - 1]) == lower(b[j - 2]) && lower(a[i - 2]) == lower(b[j - 1])) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
            least = std::min(least, row[j]);
        }
        if (least >= enough) return enough;
    }
    return rows[a.size() % 3][b.size()];
}

}  // namespace

void Diagnostics::add(Diagnostic diagnostic) {
    if (is_full(diagnostic.severity) || !seen_.emplace(diagnostic.span, diagnostic.message).second) return;
    if (diagnostic.severity == Severity::error) ++errors_;
    list_.push_back(std::move(diagnostic));
}

bool Diagnostics::is_full(Severity severity) const {
    return (severity == Severity::error ? errors_ : list_.size() - errors_) >= most_kept;
}

void Diagnostics::error(Span span, std::string message, std::string hint) {
    add({Severity::error, span, std::move(message), std::move(hint), {}});
}

void Diagnostics::warning(Span span, std::string message, std::string hint) {
    add({Severity::warning, span, std::move(message), std::move(hint), {}});
}

std::vector<Diagnostic> Diagnostics::sorted() const {
    const auto place = [&](std::size_t i) { return std::tuple(list_[i].span.file, list_[i].span.begin, i); };
    const std::size_t shown = std::min(list_.size(), limits::diagnostics);
    std::vector<std::size_t> order(list_.size());
    std::iota(order.begin(), order.end(), 0);
    // Warnings must not crowd out the errors.
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(list_[i].severity, place(i)); });
    std::ranges::sort(std::span(order).first(shown), {}, place);

    std::vector<Diagnostic> result;
    result.reserve(shown + 1);
    for (std::size_t i = 0; i < shown; ++i) result.push_back(list_[order[i]]);
    if (shown < list_.size()) {
        const std::string_view about = is_full(Severity::error) || is_full(Severity::warning) ? "at least " : "";
        result.push_back(
            {list_[order[shown]].severity, {}, fmt::format("{}{} more not shown", about, list_.size() - shown)});
    }
    return result;
}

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

std::string did_you_mean(std::string_view word, std::span<const std::string> candidates) {
    if (word.size() > longest_word) return {};
    // Up to half of a word may be wrong, but not most of a short one.
    const std::size_t allowed = word.size() < 2 ? 0 : std::clamp<std::size_t>((word.size() - 1) / 2, 1, most_edits);
    const std::string* best = nullptr;
    std::size_t best_distance = allowed + 1;
    for (const std::string& candidate : candidates) {
        const std::size_t gap = std::max(word.size(), candidate.size()) - std::min(word.size(), candidate.size());
        if (gap >= best_distance || candidate == word) continue;
        if (const std::size_t distance = edit_distance(word, candidate, best_distance); distance < best_distance) {
            best = &candidate;
            best_distance = distance;
        }
    }
    return best != nullptr ? fmt::format("did you mean '{}'?", *best) : std::string();
}

}  // namespace cbp
