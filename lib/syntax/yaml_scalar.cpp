#include "syntax/yaml_scalar.hpp"

#include <algorithm>

#include "syntax/encoding.hpp"

namespace cbp::syntax {
namespace {

std::size_t line_end(std::string_view source, std::size_t at) { return std::min(source.find('\n', at), source.size()); }

std::size_t escape_bytes(char letter) {
    switch (letter) {
    case 'x': return 4;
    case 'u': return 6;
    case 'U': return 10;
    default: return 2;
    }
}

// Past white space, and in double quotes past the escapes that stand for it.
std::size_t skip_blanks(std::string_view source, std::size_t at, char quote) {
    while (at < source.size()) {
        if (is_space(source[at])) {
            ++at;
        } else if (quote == '"' && source[at] == '\\' && at + 1 < source.size() &&
                   std::string_view("\n\t nrt").find(source[at + 1]) != std::string_view::npos) {
            at += 2;
        } else {
            break;
        }
    }
    return at;
}

// Folding changes only white space, so every other character of the text is the next such in the source.
// Returns where the text ends there.
std::size_t align(Snippet& snippet, std::string_view source, char quote) {
    const std::string& text = snippet.text;
    std::size_t at = snippet.begin;
    std::size_t shift = at;
    for (std::size_t i = 0; i < text.size() && at < source.size();) {
        if (is_space(text[i])) {
            at += source[at] == text[i] ? 1 : 0;
            ++i;
            continue;
        }
        at = skip_blanks(source, at, quote);
        if (at == source.size()) break;
        if (at - i != shift) {
            shift = at - i;
            snippet.shifts.push_back({static_cast<std::uint32_t>(i), static_cast<std::uint32_t>(at)});
        }
        const std::size_t bytes = character_bytes(text, i);
        if (quote == '"' && source[at] == '\\' && at + 1 < source.size()) {
            at += escape_bytes(source[at + 1]);
        } else {
            at += quote == '\'' && source[at] == '\'' ? 2 : bytes;
        }
        i += bytes;
    }
    return std::min(at, source.size());
}

}  // namespace

std::size_t skip_anchor(std::string_view source, std::size_t at) {
    if (at >= source.size() || source[at] != '&') return std::min(at, source.size());
    at = std::min(source.find_first_of(" \t\n,[]{}", at), source.size());
    while (at < source.size() && (is_space(source[at]) || source[at] == '#')) {
        at = source[at] == '#' ? line_end(source, at) : at + 1;
    }
    return at;
}

std::size_t quoted_end(std::string_view source, std::size_t at) {
    const char quote = source[at];
    for (++at; at < source.size(); ++at) {
        if (quote == '"' ? source[at] == '\\' : source.substr(at, 2) == "''") {
            ++at;
        } else if (source[at] == quote) {
            return at + 1;
        }
    }
    return std::string_view::npos;
}

bool locate_scalar(YamlNode& node, std::string_view source) {
    Snippet& snippet = node.scalar;
    const std::size_t start = node.span.begin;
    const char first = start < source.size() ? source[start] : ' ';
    snippet.file = node.span.file;
    snippet.begin = node.span.begin;

    std::size_t end = 0;
    if (first == '"' || first == '\'') {
        end = quoted_end(source, start);
        if (end == std::string_view::npos) return false;
        ++snippet.begin;
        align(snippet, source.substr(0, end - 1), first);
    } else if (first == '|' || first == '>') {
        // The last line break comes with the layout; the author did not mean it as text.
        while (snippet.text.ends_with('\n')) snippet.text.pop_back();
        snippet.begin = static_cast<std::uint32_t>(line_end(source, start));
        end = align(snippet, source, 0);
    } else {
        node.plain = true;
        end = source.substr(start).starts_with(snippet.text) ? start + snippet.text.size() : align(snippet, source, 0);
    }
    node.span.end = static_cast<std::uint32_t>(end);
    return true;
}

}  // namespace cbp::syntax
