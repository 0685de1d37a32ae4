#include "syntax/expression_parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/limits.hpp"

namespace cbp::syntax {
namespace {

using Kind = Expr::Kind;

const BinaryOperator* binary_operator(std::string_view sign) {
    const auto found = std::ranges::find(binary_operators, sign, &BinaryOperator::sign);
    return found == binary_operators.end() ? nullptr : &*found;
}

bool takes_selector(std::string_view name) { return name == "count" || name == "any" || name == "nearest"; }

bool takes_value_and_selector(std::string_view name) {
    return name == "sum" || name == "mean" || name == "lowest" || name == "highest" || name == "best" || name == "pick";
}

[[noreturn]] void too_deep(Span span) {
    throw ParseError{span, fmt::format("the expression is more than {} operations deep", limits::expression_depth),
                     "split it with 'let' or 'define'"};
}

// What a backslash and this letter stand for between quotes; 0 if the backslash is just itself.
char escaped(char letter) {
    if (letter == 'n') return '\n';
    if (letter == 't') return '\t';
    return letter == '\\' || letter == '\'' || letter == '"' ? letter : '\0';
}

ExprPtr words(std::string text, Span span) {
    return std::make_shared<const Expr>(Expr{.kind = Kind::text, .span = span, .name = {std::move(text), span}});
}

ExprPtr or_invalid(const std::optional<ExprPtr>& parsed, const Snippet& snippet) {
    return parsed ? *parsed : std::make_shared<const Expr>(Expr{.span = snippet.span()});
}

}  // namespace

ExprPtr ExpressionParser::finish(Expr expr, std::size_t begin) const {
    expr.span = lexer_.span_from(begin);
    const auto stand_on = [&](const ExprPtr& part) {
        if (part) expr.height = std::max(expr.height, part->height + 1);
    };
    std::ranges::for_each(expr.parts, stand_on);
    stand_on(expr.selector.within);
    stand_on(expr.selector.where);
    if (expr.height > limits::expression_depth) too_deep(expr.span);
    return std::make_shared<const Expr>(std::move(expr));
}

ExprPtr ExpressionParser::expression(Level loosest) {
    if (++nesting_ > limits::expression_depth) too_deep(lexer_.span(lexer_.peek()));
    const std::size_t begin = lexer_.peek().begin;
    ExprPtr left = prefixed(loosest);
    bool compared = false;
    while (const BinaryOperator* binary = binary_operator(lexer_.peek().text)) {
        if (binary->level < loosest) break;
        const Token sign = lexer_.take();
        if (compared && binary->level == Level::comparison) {
            throw ParseError{lexer_.span(sign), "comparisons cannot be chained", "write 'a < b and b < c'"};
        }
        compared = binary->level == Level::comparison;
        ExprPtr right = expression(tighter(binary->level));
        left = finish({.kind = Kind::binary, .op = binary->op, .parts = {left, right}}, begin);
    }
    if (loosest == Level::conditional && lexer_.accept("if")) {
        ExprPtr condition = expression(Level::logical_or);
        lexer_.expect("else", "a choice is written 'a if condition else b'");
        ExprPtr otherwise = expression();
        left = finish({.kind = Kind::conditional, .parts = {left, condition, otherwise}}, begin);
    }
    --nesting_;
    return left;
}

ExprPtr ExpressionParser::prefixed(Level loosest) {
    const std::size_t begin = lexer_.peek().begin;
    const bool negates = lexer_.at("-");
    if (!negates && !lexer_.at("not")) return postfixed();
    if (!negates && loosest > Level::logical_not) lexer_.fail("a value", "put brackets around 'not ...'");
    lexer_.take();
    ExprPtr operand = expression(negates ? Level::negation : Level::logical_not);
    return finish({.kind = Kind::unary, .op = negates ? Operator::negate : Operator::logical_not, .parts = {operand}},
                  begin);
}

ExprPtr ExpressionParser::postfixed() {
    const std::size_t begin = lexer_.peek().begin;
    ExprPtr value = primary();
    while (true) {
        if (lexer_.accept(".")) {
            Name field = lexer_.name("a name after '.'");
            value = finish({.kind = Kind::field, .name = std::move(field), .parts = {value}}, begin);
        } else if (lexer_.accept("[")) {
            ExprPtr row = expression();
            lexer_.expect("]");
            value = finish({.kind = Kind::index, .parts = {value, row}}, begin);
        } else {
            return value;
        }
    }
}

ExprPtr ExpressionParser::primary() {
    if (lexer_.at("+") && lexer_.peek_second().kind == Token::Kind::number) lexer_.take();
    const Token first = lexer_.peek();
    if (first.kind == Token::Kind::number) return number();
    if (first.kind == Token::Kind::quote) return text(first.end(), first.text.front());
    if (lexer_.accept("(")) {
        ExprPtr inner = expression();
        lexer_.expect(")", lexer_.at(",") ? "a vec is written vec(x, y, z)" : "");
        return inner;
    }
    if (lexer_.accept("["))
        return finish({.kind = Kind::call, .name = {"vec", lexer_.span(first)}, .parts = list("]")}, first.begin);
    if (lexer_.accept("true")) return finish({.kind = Kind::boolean, .number = 1}, first.begin);
    if (lexer_.accept("false")) return finish({.kind = Kind::boolean}, first.begin);
    if (lexer_.accept("none")) return finish({.kind = Kind::none}, first.begin);
    if (is_keyword(first.text)) lexer_.fail("a value");

    Name name = lexer_.name("a value");
    if (lexer_.accept("(")) return call(std::move(name), first.begin);
    return finish({.kind = Kind::name, .name = std::move(name)}, first.begin);
}

ExprPtr ExpressionParser::number() {
    const Token digits = lexer_.take();
    Expr expr{.kind = Kind::number};
    const auto parsed = std::from_chars(digits.text.data(), digits.text.data() + digits.text.size(), expr.number);
    if (lexer_.accept("ticks") || lexer_.accept("tick")) {
        expr.kind = Kind::ticks;
    } else if (lexer_.accept("ms")) {
        expr.number /= 1000;
    } else if (lexer_.accept("min")) {
        expr.number *= 60;
    } else if (const Token unit = lexer_.peek();
               !lexer_.accept("s") && unit.kind == Token::Kind::word && unit.begin == digits.end()) {
        throw ParseError{lexer_.span(unit), fmt::format("unknown unit '{}'", unit.text),
                         "the units are ms, s, min and ticks"};
    }
    if (parsed.ec != std::errc() || !std::isfinite(expr.number)) {
        throw ParseError{lexer_.span_from(digits.begin), "this number is out of range", "numbers are 64-bit floats"};
    }
    return finish(std::move(expr), digits.begin);
}

ExprPtr ExpressionParser::call(Name name, std::size_t begin) {
    Expr expr{.kind = Kind::fold, .name = std::move(name)};
    const std::string& function = expr.name.text;
    if (takes_value_and_selector(function)) {
        expr.parts.push_back(expression());
        lexer_.expect("for", fmt::format("it is written {}(VALUE for KIND)", function));
    } else if (!takes_selector(function)) {
        expr.kind = Kind::call;
        expr.parts = list(")");
        return finish(std::move(expr), begin);
    }
    expr.selector = selector();
    lexer_.expect(")", "a selector is KIND [within R] [where COND]");
    return finish(std::move(expr), begin);
}

Selector ExpressionParser::selector() {
    Selector result{lexer_.name("a prefab, tag or table")};
    if (lexer_.accept("within")) result.within = expression();
    if (lexer_.accept("where")) result.where = expression();
    return result;
}

std::vector<ExprPtr> ExpressionParser::list(std::string_view closer) {
    std::vector<ExprPtr> items;
    if (lexer_.accept(closer)) return items;
    do {
        items.push_back(expression());
    } while (lexer_.accept(","));
    if (!lexer_.accept(closer)) {
        lexer_.fail(fmt::format("',' or '{}'", closer),
                    lexer_.at("for") ? "only sum, mean, lowest, highest, best and pick take 'for'" : "");
    }
    return items;
}

ExprPtr ExpressionParser::bare_text() { return text(0, '\0'); }

ExprPtr ExpressionParser::text(std::size_t at, char quote) {
    const std::string_view all = lexer_.text();
    const bool quoted = quote != '\0';
    const std::size_t begin = quoted ? at - 1 : at;
    Expr format{.kind = Kind::format};
    std::string run;
    std::size_t run_begin = at;
    const auto end_run = [&] {
        if (!run.empty()) format.parts.push_back(words(std::exchange(run, {}), lexer_.span(run_begin, at)));
    };
    while (at < all.size() && !(quoted && all[at] == quote)) {
        const char c = all[at];
        const char next = at + 1 < all.size() ? all[at + 1] : '\0';
        if ((c == '{' || c == '}') && next == c) {
            run += c;
            at += 2;
        } else if (quoted && c == '\\' && escaped(next) != '\0') {
            run += escaped(next);
            at += 2;
        } else if (c == '{') {
            end_run();
            format.parts.push_back(hole(at));
            at = run_begin = lexer_.peek().end();
        } else {
            run += c;
            ++at;
        }
    }
    if (quoted && at == all.size()) {
        throw ParseError{lexer_.span(begin, at), "this quote is never closed",
                         "within text, write a quote of the same kind with a backslash before it"};
    }
    if (!format.parts.empty()) end_run();
    lexer_.seek(quoted ? at + 1 : at);
    return format.parts.empty() ? words(std::move(run), lexer_.span_from(begin)) : finish(std::move(format), begin);
}

// Stops with the closing brace as the current token: what follows it is not code.
ExprPtr ExpressionParser::hole(std::size_t brace) {
    const std::string hint = "for a brace itself, write '{{'";
    if (lexer_.text().find('}', brace) == std::string_view::npos) {
        throw ParseError{lexer_.span(brace, brace + 1), "this '{' is never closed", hint};
    }
    lexer_.seek(brace + 1);
    if (lexer_.at("}")) lexer_.fail("a value", hint);
    ExprPtr value = expression();
    if (!lexer_.at("}")) lexer_.fail("'}'", hint);
    return value;
}

ExprPtr parse_expression(const Snippet& snippet, Diagnostics& diagnostics, Author author) {
    const auto rule = [](Lexer& lexer) { return ExpressionParser(lexer).expression(); };
    return or_invalid(parse_whole(snippet, author, diagnostics, rule), snippet);
}

ExprPtr parse_text(const Snippet& snippet, Diagnostics& diagnostics, Author author) {
    Lexer lexer(snippet, author);
    return or_invalid(attempt(diagnostics, [&] { return ExpressionParser(lexer).bare_text(); }), snippet);
}

std::optional<Selector> parse_selector(const Snippet& snippet, Diagnostics& diagnostics) {
    return parse_whole(snippet, Author::user, diagnostics,
                       [](Lexer& lexer) { return ExpressionParser(lexer).selector(); });
}

}  // namespace cbp::syntax
