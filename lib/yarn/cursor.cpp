#include "yarn/cursor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "syntax/encoding.hpp"

namespace cbp::yarn {
namespace {

struct Spelling {
    std::string_view text;
    int level;  // the loosest is 0
    Operator op;
    Expr::Kind kind = Expr::Kind::binary;
};

// Unlike most languages, Yarn gives `and` and `or` one level.
constexpr auto spellings = std::to_array<Spelling>({
    {"and", 0, Operator::logical_and},
    {"&&", 0, Operator::logical_and},
    {"or", 0, Operator::logical_or},
    {"||", 0, Operator::logical_or},
    {"xor", 0, Operator::not_equal, Expr::Kind::exclusive_or},
    {"^", 0, Operator::not_equal, Expr::Kind::exclusive_or},
    {"==", 1, Operator::equal},
    {"is", 1, Operator::equal},
    {"eq", 1, Operator::equal},
    {"!=", 1, Operator::not_equal},
    {"neq", 1, Operator::not_equal},
    {"<=", 2, Operator::less_equal},
    {"lte", 2, Operator::less_equal},
    {">=", 2, Operator::greater_equal},
    {"gte", 2, Operator::greater_equal},
    {"<", 2, Operator::less},
    {"lt", 2, Operator::less},
    {">", 2, Operator::greater},
    {"gt", 2, Operator::greater},
    {"+", 3, Operator::add},
    {"-", 3, Operator::subtract},
    {"*", 4, Operator::multiply},
    {"/", 4, Operator::divide},
    {"%", 4, Operator::modulo},
});

class ExpressionParser {
public:
    explicit ExpressionParser(Cursor& cursor) : cursor_(cursor) {}

    Expr parse(int level = 0) {
        const std::size_t from = cursor_.skip_spaces();
        Expr left = unary();
        while (const Spelling* spelling = take_operator(level)) {
            Expr joined{.kind = spelling->kind, .op = spelling->op};
            joined.parts.push_back(std::move(left));
            joined.parts.push_back(parse(spelling->level + 1));
            left = finished(std::move(joined), from);
        }
        return left;
    }

private:
    const Spelling* take_operator(int level) {
        if (cursor_.sees(">>")) return nullptr;
        for (const Spelling& spelling : spellings) {
            const bool is_word = syntax::word_end(spelling.text, 0) > 0;
            if (spelling.level >= level && (is_word ? cursor_.take_word(spelling.text) : cursor_.take(spelling.text)))
                return &spelling;
        }
        return nullptr;
    }

    static void check_depth(std::size_t depth, Span span) {
        if (depth <= limits::expression_depth) return;
        throw Mistake{span, fmt::format("this expression is deeper than the limit of {}", limits::expression_depth),
                      "keep a part of it in a variable"};
    }

    Expr finished(Expr expr, std::size_t from) {
        expr.span = cursor_.span_from(from);
        for (const Expr& part : expr.parts) expr.height = std::max(expr.height, part.height + 1);
        check_depth(expr.height, expr.span);
        return expr;
    }

    Expr unary() {
        const std::size_t from = cursor_.skip_spaces();
        check_depth(++depth_, cursor_.span_from(from));
        Expr expr{.kind = Expr::Kind::unary, .op = Operator::negate};
        if (cursor_.take("!") || cursor_.take_word("not")) {
            expr.op = Operator::logical_not;
            expr.parts.push_back(unary());
        } else if (cursor_.take("-")) {
            expr.parts.push_back(unary());
        } else {
            expr = value();
        }
        --depth_;
        return finished(std::move(expr), from);
    }

    Expr value() {
        if (cursor_.take("(")) {
            Expr inner = parse();
            cursor_.expect(")");
            return inner;
        }
        if (cursor_.take("$"))
            return {.kind = Expr::Kind::variable, .name = cursor_.required_name("a variable's name").text};
        if (cursor_.take(".")) return {.kind = Expr::Kind::member, .name = cursor_.required_name("a case").text};
        if (cursor_.take("\"")) return text();
        if (!cursor_.rest().empty() && syntax::is_digit(cursor_.rest().front())) return number();
        if (cursor_.take_word("true")) return {.kind = Expr::Kind::boolean, .number = 1};
        if (cursor_.take_word("false")) return {.kind = Expr::Kind::boolean};

        const Name name = cursor_.required_name("a value");
        if (cursor_.take("."))
            return {.kind = Expr::Kind::member, .name = cursor_.required_name("a case").text, .owner = name.text};
        if (name.text == "null") throw Mistake{name.span, "Yarn has had no `null` since version 2"};
        if (!cursor_.take("(")) {
            throw Mistake{name.span, fmt::format("expected a value, but found '{}'", name.text),
                          fmt::format("a variable is written ${0}, and a string \"{0}\"", name.text)};
        }
        Expr call{.kind = Expr::Kind::call, .name = name.text};
        if (cursor_.take(")")) return call;
        do call.parts.push_back(parse());
        while (cursor_.take(","));
        cursor_.expect(")");
        return call;
    }

    Expr number() {
        const std::size_t from = cursor_.place();
        const std::string_view digits = cursor_.rest().substr(0, cursor_.rest().find_first_not_of("0123456789."));
        cursor_.advance(digits.size());
        const std::optional<double> value = number_in(digits);
        if (!value) throw Mistake{cursor_.span_from(from), "this is not a number, or is too large"};
        return {.kind = Expr::Kind::number, .number = *value};
    }

    Expr text() {
        Expr expr{.kind = Expr::Kind::text};
        for (; !cursor_.rest().starts_with('"'); cursor_.advance(1)) {
            if (cursor_.rest().empty()) cursor_.expected("'\"' to close the string");
            if (cursor_.rest().starts_with("\\\"") || cursor_.rest().starts_with("\\\\")) cursor_.advance(1);
            expr.name += cursor_.rest().front();
        }
        cursor_.advance(1);
        return expr;
    }

    Cursor& cursor_;
    std::size_t depth_ = 0;
};

}  // namespace

std::size_t Cursor::skip_spaces() {
    while (at_ < line_.size() && syntax::is_space(line_[at_])) ++at_;
    return at_;
}

bool Cursor::is_done() { return sees("//") || rest().empty(); }

bool Cursor::sees(std::string_view sign) {
    skip_spaces();
    return rest().starts_with(sign);
}

bool Cursor::take(std::string_view sign) {
    if (!sees(sign)) return false;
    at_ += sign.size();
    return true;
}

bool Cursor::take_word(std::string_view word) {
    return sees(word) && syntax::word_end(line_, at_) == at_ + word.size() && take(word);
}

void Cursor::expect(std::string_view sign, std::string hint) {
    if (!take(sign)) expected(fmt::format("'{}'", sign), std::move(hint));
}

Name Cursor::name() {
    const std::size_t from = skip_spaces();
    if (rest().empty() || syntax::is_digit(rest().front())) return {};
    at_ = syntax::word_end(line_, at_);
    return {std::string(line_.substr(from, at_ - from)), span_from(from)};
}

Name Cursor::required_name(std::string_view what) {
    Name found = name();
    if (!found) expected(what);
    return found;
}

Expr Cursor::expression() { return ExpressionParser(*this).parse(); }

Span Cursor::span_from(std::size_t from) const {
    std::size_t to = at_;
    while (to > from && syntax::is_space(line_[to - 1])) --to;
    return {file_, static_cast<std::uint32_t>(offset_ + from), static_cast<std::uint32_t>(offset_ + to)};
}

void Cursor::expected(std::string_view what, std::string hint) {
    const std::size_t from = skip_spaces();
    if (rest().empty())
        throw Mistake{span_from(from), fmt::format("expected {}, but the line ends", what), std::move(hint)};
    if (!take(">>")) at_ = std::max(syntax::word_end(line_, at_), at_ + syntax::character_bytes(line_, at_));
    throw Mistake{span_from(from), fmt::format("expected {}, but found '{}'", what, line_.substr(from, at_ - from)),
                  std::move(hint)};
}

std::vector<Cursor> lines_of(const Sources& sources, std::uint32_t file) {
    const std::string_view text = sources.text(file);
    std::vector<Cursor> lines;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t end = std::min(text.find('\n', at), text.size());
        lines.emplace_back(text.substr(at, end - at), file, at);
        at = end + 1;
    }
    return lines;
}

}  // namespace cbp::yarn
