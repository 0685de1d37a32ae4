#include "syntax/yaml_traps.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "syntax/encoding.hpp"
#include "syntax/yaml_scalar.hpp"

namespace cbp::syntax {
namespace {

constexpr std::size_t npos = std::string_view::npos;
// How far to look along a line. Without a bound, many mistakes on one long line would take quadratic time.
constexpr std::size_t reach = 400;

bool is_one_of(char c, std::string_view set) { return set.find(c) != npos; }

Span part(std::uint32_t file, std::size_t begin, std::size_t end) {
    return {file, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}

// The source up to the end of the line that `at` is in.
std::string_view up_to_line_end(std::string_view source, std::size_t at) {
    std::size_t end = std::min(at, source.size());
    while (end < source.size() && source[end] != '\n' && (end < at + reach || !starts_character(source[end]))) ++end;
    return source.substr(0, end);
}

std::size_t line_start(std::string_view source, std::size_t at) {
    std::size_t start = std::min(at, source.size());
    while (start > 0 && source[start - 1] != '\n' && (start + reach > at || !starts_character(source[start]))) --start;
    return start;
}

std::size_t trimmed_end(std::string_view source, std::size_t begin, std::size_t end) {
    while (end > begin && is_space(source[end - 1])) --end;
    return end;
}

std::string replacing_hint(const Sources& sources, Span span, std::string_view replacement) {
    const std::string_view source = up_to_line_end(sources.text(span.file), span.end);
    std::size_t start = line_start(source, span.begin);
    while (start < span.begin && is_space(source[start])) ++start;
    return fmt::format("write: {}{}{}", source.substr(start, span.begin - start), replacement, source.substr(span.end));
}

// Where an item in flow style would end if YAML knew of an expression's brackets and quotes; npos if one stays open.
std::size_t intended_end(std::string_view line, std::size_t begin) {
    int depth = 0;
    for (std::size_t at = begin; at < line.size(); ++at) {
        const char c = line[at];
        // An apostrophe within a word opens nothing.
        if (is_one_of(c, "'\"") && at > begin && is_one_of(line[at - 1], " (,=")) {
            at = line.find(c, at + 1);
            // In `{say: Get 'em, do: log 'go'}` the second quote opens a text, and closes none.
            if (at == npos || (line[at - 1] == ' ' && word_end(line, at + 1) > at + 1)) return npos;
        } else if (is_one_of(c, "([{")) {
            ++depth;
        } else if (depth == 0 && is_one_of(c, ",]}")) {
            return trimmed_end(line, begin, at);
        } else if (depth > 0 && is_one_of(c, ")]}")) {
            --depth;
        }
    }
    return depth == 0 ? trimmed_end(line, begin, line.size()) : npos;
}

// The first item in flow style, from `at` on, that holds one of YAML's own signs.
std::optional<Span> troubled_flow_item(std::uint32_t file, std::string_view line, std::size_t at) {
    while (at < line.size() && line[at] != '#') {
        if (is_one_of(line[at], "{}[],: \t")) {
            ++at;
        } else if (is_one_of(line[at], "'\"")) {
            at = quoted_end(line, at);
        } else if (const std::size_t key_end = word_end(line, at); line.substr(key_end, 2) == ": ") {
            at = key_end;
        } else {
            const std::size_t end = intended_end(line, at);
            if (end == npos) break;
            const std::string_view item = line.substr(at, end - at);
            const bool false_alias = item.starts_with('*') && word_end(item, 1) < item.size();
            if (item.find_first_of("{}[]?") != npos || item.find(": ") != npos || false_alias)
                return part(file, at, end);
            at = std::max(end, at + 1);
        }
    }
    return std::nullopt;
}

// The value on the line that starts at `at`, or the item of it, that needs quotes.
std::optional<Span> troubled_value(std::uint32_t file, std::string_view line, std::size_t at) {
    while (at < line.size() && (line[at] == ' ' || line.substr(at, 2) == "- ")) ++at;
    const std::size_t colon = line.find(": ", at);
    const bool has_key = colon < line.find_first_of("'\"{[", at);
    if (has_key) at = colon + 2;
    while (at < line.size() && line[at] == ' ') ++at;
    const std::size_t end = trimmed_end(line, at, std::min(line.find(" # ", at), line.size()));
    if (at >= end) return std::nullopt;

    const std::string_view value = line.substr(at, end - at);
    const bool has_colon = value.find(": ") != npos;
    bool troubled = false;
    if (value.front() == '{' || value.front() == '[') {
        const bool holes = value.front() == '{' && !has_colon && value.find('}') + 1 < value.size();
        if (!holes && is_one_of(value.back(), "]},")) return troubled_flow_item(file, line, at);
        troubled = value.find(value.front() == '{' ? '}' : ']') != npos;
    } else if (is_one_of(value.front(), "'\"")) {
        troubled = quoted_end(value, 0) < value.size();
    } else if (is_one_of(value.front(), "*&|>")) {
        troubled = word_end(value, 1) < value.size() && value.size() > 2;
    } else {
        troubled = has_colon || is_one_of(value.front(), "!%@`") || value.starts_with("- ") ||
                   (value.back() == ':' && (has_key || value.find(' ') != npos));
    }
    return troubled ? std::optional(part(file, at, end)) : std::nullopt;
}

}  // namespace

std::string quoting_hint(const Sources& sources, Span span) {
    std::string quoted;
    append_quoted(quoted, one_line(sources.text(span)));
    return replacing_hint(sources, span, quoted);
}

std::optional<Span> with_comment(const Sources& sources, const YamlNode& scalar) {
    if (!scalar.plain) return std::nullopt;
    const std::string_view line = up_to_line_end(sources.text(scalar.span.file), scalar.span.end);
    const std::size_t hash = line.find_first_not_of(" \t", scalar.span.end);
    if (hash == npos || line[hash] != '#') return std::nullopt;
    return part(scalar.span.file, scalar.span.begin, trimmed_end(line, hash, line.size()));
}

std::optional<Span> cut_at_comma(const Sources& sources, const YamlNode& scalar) {
    if (!scalar.plain || scalar.text().find_first_of("('\"") == npos) return std::nullopt;
    const std::string_view line = up_to_line_end(sources.text(scalar.span.file), scalar.span.end);
    const std::size_t comma = line.find_first_not_of(" \t", scalar.span.end);
    if (comma == npos || line[comma] != ',') return std::nullopt;
    const std::size_t end = intended_end(line, scalar.span.begin);
    if (end == npos || end <= comma) return std::nullopt;
    return part(scalar.span.file, scalar.span.begin, end);
}

Diagnostic tag_error(const Sources& sources, Span tag) {
    const std::string_view line = up_to_line_end(sources.text(tag.file), tag.begin);
    const std::size_t end = std::min(line.find_first_of(" \t,]}", tag.begin), line.size());
    const Span whole = part(tag.file, tag.begin, end);
    Diagnostic error{Severity::error, whole, fmt::format("YAML reads '{}' as a tag and drops it", sources.text(whole))};
    if (sources.text(whole).starts_with("!!")) {
        error.hint = replacing_hint(sources, part(tag.file, tag.begin, std::min(end + 1, line.size())), "");
    } else {
        error.hint =
            replacing_hint(sources, part(tag.file, tag.begin, tag.begin + 1), end == tag.begin + 1 ? "not" : "not ");
    }
    return error;
}

Diagnostic syntax_error(const Sources& sources, Span where, const std::string& reason) {
    const std::string_view line = up_to_line_end(sources.text(where.file), where.begin);
    const std::size_t start = line_start(line, where.begin);
    if (const std::size_t tab = line.find_first_not_of(' ', start); tab != npos && line[tab] == '\t') {
        return {Severity::error, part(where.file, tab, tab + 1), "YAML does not allow tabs in indentation",
                "use spaces"};
    }
    if (line.substr(start).starts_with("```")) {
        return {Severity::error, part(where.file, start, line.size()), "this is a Markdown fence, not YAML",
                "remove it, and the one at the end"};
    }
    // YAML gives up on the line with such a space, or on the next.
    const std::size_t before = line_start(line, std::max<std::size_t>(start, 1) - 1);
    if (const std::size_t colon = line.find(":\u00a0", before); colon != npos) {
        return {Severity::error, part(where.file, colon + 1, colon + 3), "a no-break space follows this colon",
                "use an ordinary one"};
    }
    if (const std::optional<Span> value = troubled_value(where.file, line, start)) {
        if (line[value->begin] == '!') return tag_error(sources, *value);
        return {Severity::error, *value, "YAML cannot read this without quotes around it",
                quoting_hint(sources, *value)};
    }
    std::string hint = "check the indentation, and that each key is followed by ': '";
    if (reason.find("flow") != npos) hint = "check that each '[' and '{' up to here is closed";
    if (reason.find("anchor") != npos) hint = "'*name' needs an earlier '&name' in this file; text needs quotes";
    if (reason.find("escape") != npos) hint = "in double quotes, write a backslash as '\\\\'";
    if (reason.find("in scalar") != npos) hint = "check that each quote up to here is closed";
    return {Severity::error, where, "this is not valid YAML: " + reason, hint};
}

}  // namespace cbp::syntax
