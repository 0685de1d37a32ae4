#include "yarn/code.hpp"

#include "syntax/parse.hpp"

namespace cbp::yarn {
namespace {

using syntax::Expr;
using syntax::Operator;
using Kind = Expr::Kind;

ExprPtr made(Span span, Expr expr) {
    expr.span = expr.name.span = span;
    return std::make_shared<const Expr>(std::move(expr));
}

ExprPtr moved_to(Span span, Expr expr) {
    for (ExprPtr& part : expr.parts) part = moved_to(span, *part);
    return made(span, std::move(expr));
}

}  // namespace

ExprPtr Code::number(double value) const { return made(span, {.kind = Kind::number, .number = value}); }
ExprPtr Code::boolean(bool value) const { return made(span, {.kind = Kind::boolean, .number = value ? 1.0 : 0.0}); }
ExprPtr Code::text(std::string words) const { return made(span, {.kind = Kind::text, .name = {std::move(words)}}); }
ExprPtr Code::name(std::string word) const { return made(span, {.kind = Kind::name, .name = {std::move(word)}}); }

ExprPtr Code::field(ExprPtr owner, std::string word) const {
    return made(span, {.kind = Kind::field, .name = {std::move(word)}, .parts = {std::move(owner)}});
}

ExprPtr Code::call(std::string function, std::vector<ExprPtr> arguments) const {
    return made(span, {.kind = Kind::call, .name = {std::move(function)}, .parts = std::move(arguments)});
}

ExprPtr Code::apply(Operator op, std::vector<ExprPtr> operands) const {
    const Kind kind = operands.size() == 1 ? Kind::unary : Kind::binary;
    return made(span, {.kind = kind, .op = op, .parts = std::move(operands)});
}

ExprPtr Code::choose(ExprPtr condition, ExprPtr yes, ExprPtr no) const {
    return made(span, {.kind = Kind::conditional, .parts = {std::move(yes), std::move(condition), std::move(no)}});
}

ExprPtr Code::format(std::vector<ExprPtr> parts) const {
    if (parts.empty()) return text("");
    if (parts.size() == 1 && parts[0]->kind == Kind::text) return parts[0];
    return made(span, {.kind = Kind::format, .parts = std::move(parts)});
}

ExprPtr Code::both(const ExprPtr& a, const ExprPtr& b) const {
    if (!a || !b) return a ? a : b;
    return apply(Operator::logical_and, {a, b});
}

ExprPtr Code::join(Operator op, std::vector<ExprPtr> operands) const {
    if (operands.size() == 1) return operands[0];
    const auto middle = operands.begin() + std::ssize(operands) / 2;
    return apply(op, {join(op, {operands.begin(), middle}), join(op, {middle, operands.end()})});
}

ExprPtr Code::let(std::string word, ExprPtr value, ExprPtr result) const {
    return call("_let", {name(std::move(word)), std::move(value), std::move(result)});
}

ExprPtr Code::fail(std::vector<ExprPtr> message, ExprPtr stand_in) const {
    return call("_fail", {format(std::move(message)), std::move(stand_in)});
}

ExprPtr Code::formula(std::string_view source, const std::vector<ExprPtr>& arguments) const {
    Diagnostics none;
    ExprPtr result = moved_to(span, *syntax::parse_expression({std::string(source)}, none, syntax::Author::builtin));
    for (std::size_t place = arguments.size(); place-- > 0;)
        result = let(place == 0 ? "_a" : "_b", arguments[place], result);
    return result;
}

syntax::Statement Code::let(std::string word, ExprPtr value) const {
    return {
        .kind = syntax::Statement::Kind::let, .span = span, .name = {std::move(word), span}, .value = std::move(value)};
}

syntax::Statement Code::set(std::string variable, ExprPtr value) const {
    return {.kind = syntax::Statement::Kind::assign,
            .span = span,
            .target = world(std::move(variable)),
            .value = std::move(value)};
}

}  // namespace cbp::yarn
