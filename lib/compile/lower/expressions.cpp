// Operators, conditionals and text.
#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "compile/lower/constants.hpp"
#include "compile/lower/reference.hpp"
#include "syntax/operators.hpp"

namespace cbp::compile {
namespace {

using syntax::Operator;

std::string_view sign_of(Operator op) {
    return std::ranges::find(syntax::binary_operators, op, &syntax::BinaryOperator::op)->sign;
}

Value mismatch(Lowering& at, Operator op, const Value& left, const Value& right, Span span) {
    if (left.type.kind == Kind::unknown || right.type.kind == Kind::unknown) return at.unknown();
    std::string hint;
    if (op == Operator::add && (left.type.kind == Kind::text || right.type.kind == Kind::text))
        hint = "join text with braces: '{a}{b}'";
    if (op == Operator::multiply && left.type.kind == Kind::vec) hint = "for two vecs there are `dot` and `cross`";
    if (left.type.kind == Kind::boolean && op < Operator::equal) hint = "to count a bool, write `1 if x else 0`";
    return at.error(span,
                    fmt::format("'{}' cannot take {} and {}", sign_of(op), at.compilation.describe(left.type),
                                at.compilation.describe(right.type)),
                    hint);
}

Value comparison(Lowering& at, Operator op, const Value& left, const Value& right, Span span) {
    const bool orders = op != Operator::equal && op != Operator::not_equal;
    if (left.type != right.type || left.type.kind == Kind::unknown ||
        (orders && left.type.kind != Kind::number && left.type.kind != Kind::row)) {
        mismatch(at, op, left, right, span);
        return at.unknown(Kind::boolean);
    }
    if (op == Operator::not_equal && left.type.kind == Kind::number)
        return {Kind::boolean, {at.compare(Op::not_equal, left.word(), right.word())}};
    if (!orders) {
        const Operand same = equal(at, left, right);
        return {Kind::boolean, {op == Operator::equal ? same : at.negation(same)}};
    }
    const auto order =
        static_cast<Op>(static_cast<int>(Op::less) + static_cast<int>(op) - static_cast<int>(Operator::less));
    return {Kind::boolean, {at.compare(order, left.word(), right.word())}};
}

Value logical(Lowering& at, const Expr& expr) {
    const bool is_and = expr.op == Operator::logical_and;
    const std::string_view what = is_and ? "each side of `and`" : "each side of `or`";
    const Operand left = lower_condition(at, *expr.parts[0], what);
    Operand right;
    Code code = at.capture([&] { right = lower_condition(at, *expr.parts[1], what); });
    if (at.is(left, is_and ? 0 : 1)) return {Kind::boolean, {left}};
    if (left.is_constant() || Builder::is_cheap(code)) {
        at.append(std::move(code));
        return {Kind::boolean, {is_and ? at.both(left, right) : at.either(left, right)}};
    }
    const Operand result = at.condition_variable(left);
    at.when(is_and ? left : at.negation(left), [&] {
        at.append(std::move(code));
        at.assign(result, right);
    });
    return {Kind::boolean, {result}};
}

Value conditional(Lowering& at, const Expr& expr) {
    const Operand condition = lower_condition(at, *expr.parts[1]);
    std::array<Value, 2> values;
    std::array<Code, 2> code;
    for (std::size_t side = 0; side < 2; ++side) {
        code[side] = at.capture([&] {
            values[side] =
                side == 0 ? lower(at, *expr.parts[0])
                          : lower_as(at, *expr.parts[2], values[0].type, "the value after `else`, like the first,");
            values[side].words[0] = at.to_word(values[side].word());
        });
    }
    if (condition.is_constant()) {
        const std::size_t side = at.is(condition, 0) ? 1 : 0;
        at.append(std::move(code[side]));
        return values[side];
    }

    Value result{values[0].type};
    const unsigned width = result.type.width();
    if (Builder::is_cheap(code[0]) && Builder::is_cheap(code[1])) {
        for (Code& side : code) at.append(std::move(side));
        for (unsigned part = 0; part < width; ++part)
            result.words[part] = at.select(condition, values[0].words[part], values[1].words[part]);
        return result;
    }
    for (unsigned part = 0; part < width; ++part) result.words[part] = at.variable(at.number(0));
    for (std::size_t side = 0; side < 2; ++side) {
        at.when(side == 0 ? condition : at.negation(condition), [&] {
            at.append(std::move(code[side]));
            for (unsigned part = 0; part < width; ++part) at.assign(result.words[part], values[side].words[part]);
        });
    }
    return result;
}

Value unary(Lowering& at, const Expr& expr) {
    if (expr.op == Operator::logical_not)
        return {Kind::boolean, {at.negation(lower_condition(at, *expr.parts[0], "what follows `not`"))}};
    Value value = lower(at, *expr.parts[0]);
    if (value.type.kind != Kind::vec) value = at.expect(value, Kind::number, expr.parts[0]->span, "what follows '-'");
    for (unsigned part = 0; part < value.type.width(); ++part)
        value.words[part] = at.arithmetic(Op::negate, value.words[part]);
    return value;
}

Value format(Lowering& at, const Expr& expr) {
    const std::vector<Value> parts = lower_parts(at, expr);
    const auto is_plain = [](const Value& part) {
        return part.is_constant() && (part.type.kind == Kind::text || part.type.kind == Kind::number);
    };
    if (std::ranges::all_of(parts, is_plain)) {
        std::string text;
        for (const Value& part : parts) {
            const Word word = at.program().constants[part.word().index];
            text += part.type.kind == Kind::text ? at.program().texts[word] : number_text(program::to_number(word));
        }
        if (text.size() <= limits::text_bytes) return at.text(text);
    }
    Site site{
        .span = expr.span,
        .text = at.compilation.text(fmt::format("text is larger than the limit of {} bytes, or of {} for all texts",
                                                limits::text_bytes, limits::all_text_bytes))};
    std::vector<Operand> words;
    for (const Value& part : parts) {
        site.types.push_back(part.type);
        for (const Operand word : part.all()) words.push_back(at.to_word(word));
    }
    return {Kind::text, {at.word_of({.op = Op::format, .site = at.site(std::move(site)), .inputs = std::move(words)})}};
}

void note(Lowering& at, const std::string& text, const Value& value) {
    if (at.notes == Lowering::Notes::none) return;
    at.emit({.kind = Site::Kind::note,
             .on_request = at.notes == Lowering::Notes::on_request,
             .text = at.compilation.text(text)},
            {value});
}

Value lower_noting(Lowering& at, const Expr& expr) {
    Value value;
    if (expr.kind == Expr::Kind::call) {
        value = lower_call(at, expr);
        if (expr.name.text == "vec") return value;
    } else if (expr.kind == Expr::Kind::fold) {
        value = lower_fold(at, expr);
    } else {
        const Reference reference = refer(at, expr);
        value = load(at, reference);
        const bool speaks_for_itself =
            reference.by_name || (value.type.kind == Kind::row && reference.form == Reference::Form::value &&
                                  expr.kind == Expr::Kind::field && value.is_constant());
        if (speaks_for_itself) return value;
    }
    if (at.notes != Lowering::Notes::none) note(at, syntax::to_text(expr), value);
    return value;
}

}  // namespace

Operand exists(Lowering& at, const Value& entity) {
    if (entity.is_constant()) return at.number(0);
    if (!at.compilation.survey.destroys) return at.negation(at.compare(Op::same, entity.word(), at.number(0)));
    return at.mask_of({.op = Op::exists, .a = entity.word()});
}

Operand living(Lowering& at, const Value& entity) {
    return at.compilation.survey.destroys ? at.select(exists(at, entity), entity.word(), at.number(0)) : entity.word();
}

Operand equal(Lowering& at, const Value& left, const Value& right) {
    if (left.type.kind == Kind::entity) return at.compare(Op::same, living(at, left), living(at, right));
    if (left.type.kind == Kind::text) return at.compare(Op::same, left.word(), right.word());
    Operand all = at.number(1);
    for (unsigned part = 0; part < left.type.width(); ++part) {
        const Operand a = at.to_word(left.words[part]);
        all = at.both(all, at.compare(Op::equal, a, at.to_word(right.words[part])));
    }
    return all;
}

Value combine(Lowering& at, Operator op, const Value& left, const Value& right, Span span) {
    if (op >= Operator::equal) return comparison(at, op, left, right, span);
    const auto is = [](const Value& value, Kind kind) { return value.type.kind == kind; };
    const bool numbers = is(left, Kind::number) && is(right, Kind::number);
    const bool vecs = is(left, Kind::vec) && is(right, Kind::vec) && (op == Operator::add || op == Operator::subtract);
    const bool scaled =
        (is(left, Kind::vec) && is(right, Kind::number) && (op == Operator::multiply || op == Operator::divide)) ||
        (is(left, Kind::number) && is(right, Kind::vec) && op == Operator::multiply);
    if (!numbers && !vecs && !scaled) return mismatch(at, op, left, right, span);

    constexpr std::array ops{Op::add, Op::subtract, Op::multiply, Op::divide, Op::modulo};
    const bool divides = op == Operator::divide || op == Operator::modulo;
    const Id site = divides ? at.compilation.fault(at.visible(span), "division by zero, or by a number too close to it")
                            : at.overflow();
    Value result{numbers ? Kind::number : Kind::vec};
    for (unsigned part = 0; part < result.type.width(); ++part) {
        result.words[part] =
            at.calculate(ops[static_cast<std::size_t>(op)], site, left.words[is(left, Kind::vec) ? part : 0],
                         right.words[is(right, Kind::vec) ? part : 0]);
    }
    return result;
}

Value lower(Lowering& at, const Expr& expr) {
    const Descent descent(at.compilation, expr.span);
    const Temporarily anchor(at.anchor, at.anchor.known() ? at.anchor : expr.span);
    switch (expr.kind) {
    case Expr::Kind::invalid: return at.unknown();
    case Expr::Kind::number: return {Kind::number, {at.number(expr.number)}};
    case Expr::Kind::ticks:
        return {Kind::number, {at.arithmetic(Op::divide, at.number(expr.number), at.number(rate_of(at, expr.span)))}};
    case Expr::Kind::boolean: return {Kind::boolean, {at.number(expr.number)}};
    case Expr::Kind::none: return {Kind::entity, {at.number(0)}};
    case Expr::Kind::text: return at.text(expr.name.text);
    case Expr::Kind::format: return format(at, expr);
    case Expr::Kind::unary: return unary(at, expr);
    case Expr::Kind::conditional: return conditional(at, expr);
    case Expr::Kind::binary: break;
    default: return lower_noting(at, expr);
    }
    if (expr.op == Operator::logical_and || expr.op == Operator::logical_or) return logical(at, expr);
    const Value left = lower(at, *expr.parts[0]);
    return combine(at, expr.op, left, lower(at, *expr.parts[1]), expr.span);
}

Value lower_as(Lowering& at, const Expr& expr, Type type, std::string_view what) {
    return at.expect(lower(at, expr), type, expr.span, what);
}
Operand lower_number(Lowering& at, const Expr& expr, std::string_view what) {
    return lower_as(at, expr, Kind::number, what).word();
}

Operand lower_condition(Lowering& at, const Expr& expr, std::string_view what) {
    return at.to_condition(lower_as(at, expr, Kind::boolean, what).word());
}

std::vector<Value> lower_parts(Lowering& at, const Expr& expr) {
    if (expr.kind != Expr::Kind::format) return {lower(at, expr)};
    std::vector<Value> parts;
    parts.reserve(expr.parts.size());
    for (const ExprPtr& part : expr.parts) parts.push_back(lower(at, *part));
    return parts;
}

// Branches within branches need no result carried out of the inner one.
void lower_when(Lowering& at, const Expr* condition, const std::function<void()>& body) {
    if (condition == nullptr) return body();
    if (condition->kind != Expr::Kind::binary || condition->op != Operator::logical_and)
        return at.when(lower_condition(at, *condition), body);
    const Descent descent(at.compilation, condition->span);
    const Operand left = lower_condition(at, *condition->parts[0], "each side of `and`");
    Operand right;
    Code code = at.capture([&] { right = lower_condition(at, *condition->parts[1], "each side of `and`"); });
    const bool cheap = Builder::is_cheap(code);
    at.when(cheap ? at.number(1) : left, [&] {
        at.append(std::move(code));
        at.when(cheap ? at.both(left, right) : right, body);
    });
}

void lower_rule(Lowering& at, Span span, const std::string& rule, Operand due, const Expr* condition,
                const std::function<void()>& body) {
    if (!at.compilation.options.explains)
        return at.when(due ? due : at.number(1), [&] { lower_when(at, condition, body); });
    const Operand holds = at.condition_variable(due ? due : at.number(1));
    {
        const Temporarily notes(at.notes, Lowering::Notes::on_request);
        if (due) note(at, "its time is up", {Kind::boolean, {due}});
        if (condition != nullptr) at.when(holds, [&] { at.assign(holds, lower_condition(at, *condition)); });
    }
    at.emit({.kind = Site::Kind::verdict, .on_request = true, .span = span, .text = at.compilation.text(rule)},
            {{Kind::boolean, {holds}}});
    at.when(holds, body);
}

}  // namespace cbp::compile
