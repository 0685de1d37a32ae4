// The markup in a line. Most of it only styles the words, and is dropped; `select`, `plural` and `ordinal` make words.
#include <fmt/core.h>

#include <algorithm>

#include "base/limits.hpp"
#include "syntax/encoding.hpp"
#include "yarn/library.hpp"
#include "yarn/translator.hpp"

namespace cbp::yarn {
namespace {

// Each is a view of the line's words.
struct Marker {
    std::string_view name;
    std::vector<std::pair<std::string_view, std::string_view>> properties;
    bool closes = false;        // `[/name]`
    bool stands_alone = false;  // `[name/]`
    std::size_t size = 0;

    const std::string_view* find(std::string_view key) const {
        const auto found = std::ranges::find(properties, key, &std::pair<std::string_view, std::string_view>::first);
        return found == properties.end() ? nullptr : &found->second;
    }
};

std::optional<std::string_view> read_value(Cursor& cursor) {
    const bool quoted = cursor.take("\"");
    const std::string_view rest = cursor.rest();
    const std::size_t end = rest.find_first_of(quoted ? "\"" : " \t/]");
    if (end == std::string_view::npos || (end == 0 && !quoted)) return std::nullopt;
    cursor.advance(quoted ? end + 1 : end);
    return rest.substr(0, end);
}

std::string_view read_word(Cursor& cursor) {
    cursor.skip_spaces();
    const std::string_view word = cursor.rest().substr(0, syntax::word_end(cursor.rest(), 0));
    cursor.advance(word.size());
    return word;
}

// From its '['.
std::optional<Marker> read_marker(std::string_view words) {
    Cursor cursor(words, 0, 0);
    cursor.advance(1);
    Marker marker{.closes = cursor.take("/")};
    marker.name = read_word(cursor);
    for (std::string_view key = marker.name; !key.empty(); key = read_word(cursor)) {
        if (key.data() == marker.name.data() && !cursor.sees("=")) continue;
        const std::optional<std::string_view> value = cursor.take("=") ? read_value(cursor) : std::nullopt;
        if (!value) return std::nullopt;
        marker.properties.emplace_back(key, *value);
    }
    marker.stands_alone = cursor.take("/");
    if (!cursor.take("]") || (marker.name.empty() && !marker.closes)) return std::nullopt;
    marker.size = cursor.place();
    return marker;
}

class LineWriter {
public:
    LineWriter(const Text& text, Translator& translator) : text_(text), translator_(translator), code_{text.span} {
        for (std::size_t at = 0; at < text.words.size(); ++at) {
            if (text.words[at] == Text::hole) holes_.push_back(&text.words[at]);
        }
    }

    ExprPtr write() {
        Parts parts;
        for (std::string_view rest = text_.words; !rest.empty();) {
            const std::size_t plain = std::min(rest.find('['), rest.size());
            append(parts, rest.substr(0, plain));
            rest.remove_prefix(plain);
            if (!rest.empty()) rest = after_marker(parts, rest);
        }
        return joined(std::move(parts));
    }

private:
    struct Parts {
        std::vector<ExprPtr> done;
        std::string words;  // that follow those
    };

    void append(Parts& parts, ExprPtr value) const {
        if (!parts.words.empty()) parts.done.push_back(code_.text(std::exchange(parts.words, {})));
        if (value) parts.done.push_back(std::move(value));
    }

    ExprPtr joined(Parts parts) const {
        append(parts, ExprPtr{});
        return code_.format(std::move(parts.done));
    }

    const Expr& value_at(const char& hole) const {
        return text_.values[static_cast<std::size_t>(std::ranges::lower_bound(holes_, &hole) - holes_.begin())];
    }

    // In a case of `select` or the like, '%' is its value.
    void append(Parts& parts, std::string_view words, const ExprPtr& percent = nullptr) {
        for (const char& next : words) {
            if (next == Text::hole)
                append(parts, translator_.shown(value_at(next)));
            else if (next == '%' && percent)
                append(parts, percent);
            else
                parts.words += next == Text::open_bracket    ? '['
                               : next == Text::close_bracket ? ']'
                               : next == Text::quote         ? '"'
                                                             : next;
        }
    }

    ExprPtr text_of(std::string_view words, const ExprPtr& percent = nullptr) {
        Parts parts;
        append(parts, words, percent);
        return joined(std::move(parts));
    }

    std::string_view after_marker(Parts& parts, std::string_view rest) {
        const std::optional<Marker> marker = read_marker(rest);
        if (!marker) {
            translator_.diagnostics.warning(
                text_.span, "a '[' in this line begins no markup, which Yarn Spinner refuses when it shows the line",
                "to say '[', write '\\['");
            parts.words += '[';
            return rest.substr(1);
        }
        const std::size_t before = text_.words.size() - rest.size();
        const bool follows_space = before == 0 || syntax::is_space(text_.words[before - 1]);
        rest.remove_prefix(marker->size);
        if (marker->closes) return rest;
        if (marker->name == "nomarkup" && !marker->stands_alone) {
            const std::size_t end = std::min(rest.find("[/nomarkup]"), rest.size());
            append(parts, rest.substr(0, end));
            return rest.substr(end);
        }
        if (marker->name == "select" || marker->name == "plural" || marker->name == "ordinal") {
            append(parts, replacement(*marker));
            return rest;
        }
        // A marker between two spaces takes one of them with it.
        const std::string_view* trims = marker->find("trimwhitespace");
        const bool takes_space = trims != nullptr ? *trims == "true" : marker->stands_alone;
        return takes_space && follows_space && rest.starts_with(' ') ? rest.substr(1) : rest;
    }

    ExprPtr replacement(const Marker& marker) {
        const std::string_view* given = marker.find("value");
        if (given == nullptr) throw Mistake{text_.span, fmt::format("[{}] needs a `value`", marker.name)};
        if (marker.properties.size() - 1 > limits::expression_depth)
            throw Mistake{text_.span, fmt::format("[{}] has more cases than the limit of {}", marker.name,
                                                  limits::expression_depth)};
        const bool is_hole = given->size() == 1 && given->front() == Text::hole;
        const ExprPtr value = is_hole ? translator_.value(value_at(given->front())) : text_of(*given);
        const ExprPtr shown = code_.call("_shown", {code_.name("_value")});

        ExprPtr key = shown;
        ExprPtr result = code_.fail(
            {code_.text(fmt::format("[{}] has no case '", marker.name)), code_.name("_case"), code_.text("'")},
            code_.text(""));
        if (marker.name != "select") {
            const std::string& language = translator_.script.language;
            const std::string_view rule = plural_rule(language, marker.name == "ordinal");
            if (rule.empty())
                throw Mistake{text_.span,
                              fmt::format("[{}] is not supported for the language '{}'", marker.name, language)};
            key = code_.formula(rule, {code_.call("abs", {code_.call("_number", {code_.name("_value")})})});
        }
        for (const auto& [name, words] : marker.properties) {
            if (name == "value") continue;
            result = code_.choose(code_.apply(Operator::equal, {code_.name("_case"), code_.text(std::string(name))}),
                                  text_of(words, shown), result);
        }
        return code_.let("_value", value, code_.let("_case", key, result));
    }

    const Text& text_;
    Translator& translator_;
    Code code_;
    std::vector<const char*> holes_;
};

}  // namespace

ExprPtr Translator::line(const Text& text) { return LineWriter(text, *this).write(); }

}  // namespace cbp::yarn
