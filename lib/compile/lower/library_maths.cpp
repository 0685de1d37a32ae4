// The functions of numbers and vecs.
#include <fmt/format.h>

#include "compile/lower/library.hpp"
#include "compile/lower/reference.hpp"

namespace cbp::compile {
namespace {

using syntax::Operator;

std::string what(const Expr& call) { return fmt::format("an argument of `{}`", call.name.text); }
Operand number_at(Lowering& at, const Expr& call, std::size_t place) {
    return lower_number(at, *call.parts[place], what(call));
}
Value vec_at(Lowering& at, const Expr& call, std::size_t place) {
    return lower_as(at, *call.parts[place], Kind::vec, what(call));
}
Value number(Operand word) { return {Kind::number, {word}}; }

template <Op op>
Value plain(Lowering& at, const Expr& call) {
    Operand result = number_at(at, call, 0);
    const std::string_view reason = op == Op::sqrt  ? "its argument is negative"
                                    : op == Op::log ? "its argument is not above zero"
                                                    : "overflow, or no real result";
    const Id site = at.compilation.fault(at.visible(call.span),
                                         fmt::format("`{}` has no finite result: {}", call.name.text, reason));
    if (call.parts.size() == 1) return number(at.calculate(op, site, result));
    for (std::size_t place = 1; place < call.parts.size(); ++place)
        result = at.calculate(op, site, result, number_at(at, call, place));
    return number(result);
}

Value clamp(Lowering& at, const Expr& call) {
    const std::array words{number_at(at, call, 0), number_at(at, call, 1), number_at(at, call, 2)};
    return number(at.arithmetic(Op::min, at.arithmetic(Op::max, words[0], words[1]), words[2]));
}

Value between(Lowering& at, const Value& from, const Value& to, Operand fraction, Span span) {
    const Value step =
        combine(at, Operator::multiply, combine(at, Operator::subtract, to, from, span), number(fraction), span);
    return combine(at, Operator::add, from, step, span);
}

Value lerp(Lowering& at, const Expr& call) {
    Value from = lower(at, *call.parts[0]);
    if (from.type.kind != Kind::vec) from = at.expect(from, Kind::number, call.parts[0]->span, what(call));
    const Value to = lower_as(at, *call.parts[1], from.type, what(call));
    return between(at, from, to, number_at(at, call, 2), call.span);
}

Value random(Lowering& at, const Expr& call) {
    const std::array ends{number(number_at(at, call, 0)), number(number_at(at, call, 1))};
    return between(at, ends[0], ends[1], draw(at, call.name), call.span);
}

Value random_int(Lowering& at, const Expr& call) {
    const std::array ends{number_at(at, call, 0), number_at(at, call, 1)};
    const Operand choices = at.arithmetic(Op::add, at.arithmetic(Op::subtract, ends[1], ends[0]), at.number(1));
    return number(at.arithmetic(Op::add, ends[0],
                                at.arithmetic(Op::floor, at.arithmetic(Op::multiply, choices, draw(at, call.name)))));
}

Value chance(Lowering& at, const Expr& call) {
    const Operand probability = number_at(at, call, 0);
    return {Kind::boolean, {at.compare(Op::less, draw(at, call.name), probability)}};
}

Value vec(Lowering& at, const Expr& call) {
    return {Kind::vec, {number_at(at, call, 0), number_at(at, call, 1), number_at(at, call, 2)}};
}

Operand length_of(Lowering& at, const Value& v) {
    return at.arithmetic(Op::sqrt, at.arithmetic(Op::sum_of_squares, v.words[0], v.words[1], v.words[2]));
}

Value divided(Lowering& at, Value v, Operand length) {
    for (Operand& word : v.words) word = at.arithmetic(Op::divide_or_zero, word, length);
    return v;
}

Operand dot_of(Lowering& at, const Value& a, const Value& b) {
    Operand sum = at.number(0);
    for (std::size_t axis = 0; axis < 3; ++axis)
        sum = at.arithmetic(Op::add, sum, at.arithmetic(Op::multiply, a.words[axis], b.words[axis]));
    return sum;
}

Value cross_of(Lowering& at, const Value& a, const Value& b) {
    Value result{Kind::vec};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::size_t next = (axis + 1) % 3;
        const std::size_t last = (axis + 2) % 3;
        const Operand forward = at.arithmetic(Op::multiply, a.words[next], b.words[last]);
        result.words[axis] =
            at.arithmetic(Op::subtract, forward, at.arithmetic(Op::multiply, a.words[last], b.words[next]));
    }
    return result;
}

std::array<Value, 2> two_vecs(Lowering& at, const Expr& call) { return {vec_at(at, call, 0), vec_at(at, call, 1)}; }

Value length(Lowering& at, const Expr& call) { return number(length_of(at, vec_at(at, call, 0))); }

Value normalize(Lowering& at, const Expr& call) {
    const Value v = vec_at(at, call, 0);
    return divided(at, v, length_of(at, v));
}

Value dot(Lowering& at, const Expr& call) {
    const auto [a, b] = two_vecs(at, call);
    return number(dot_of(at, a, b));
}

Value cross(Lowering& at, const Expr& call) {
    const auto [a, b] = two_vecs(at, call);
    return cross_of(at, a, b);
}

Value distance(Lowering& at, const Expr& call) {
    const std::array places{position_of(at, *call.parts[0]), position_of(at, *call.parts[1])};
    return number(length_of(at, combine(at, Operator::subtract, places[1], places[0], call.span)));
}

Value angle(Lowering& at, const Expr& call) {
    const auto [a, b] = two_vecs(at, call);
    const Operand across = length_of(at, cross_of(at, a, b));
    return number(at.arithmetic(Op::atan2, across, dot_of(at, a, b)));
}

Value rotate(Lowering& at, const Expr& call) {
    const Value v = vec_at(at, call, 0);
    const Operand degrees = number_at(at, call, 1);
    const Operand cos = at.arithmetic(Op::cos, degrees);
    const Operand sin = at.arithmetic(Op::sin, degrees);
    const auto mix = [&](Op op, Operand along, Operand across) {
        const Operand kept = at.arithmetic(Op::multiply, along, cos);
        return at.arithmetic(op, kept, at.arithmetic(Op::multiply, across, sin));
    };
    return {Kind::vec, {mix(Op::add, v.words[0], v.words[2]), v.words[1], mix(Op::subtract, v.words[2], v.words[0])}};
}

Value move_toward(Lowering& at, const Expr& call) {
    const auto [from, to] = two_vecs(at, call);
    const Operand step = number_at(at, call, 2);
    const Value way = combine(at, Operator::subtract, to, from, call.span);
    const Operand left = length_of(at, way);
    const Operand arrives = at.compare(Op::less_equal, left, step);
    Value result = combine(at, Operator::add, from,
                           combine(at, Operator::multiply, divided(at, way, left), number(step), call.span), call.span);
    for (std::size_t axis = 0; axis < 3; ++axis)
        result.words[axis] = at.select(arrives, to.words[axis], result.words[axis]);
    return result;
}

Value next(Lowering& at, const Expr& call) {
    const Value row = lower(at, *call.parts[0]);
    if (row.type.kind == Kind::unknown) return row;
    if (row.type.kind != Kind::row) {
        return at.error(call.parts[0]->span, fmt::format("`next` takes a row of a table, but this is {}",
                                                         at.compilation.describe(row.type)));
    }
    const auto rows = static_cast<double>(at.compilation.scenario.tables[row.type.table].rows.size());
    const Operand following = at.arithmetic(Op::add, row.word(), at.number(1));
    return {row.type, {at.select(at.compare(Op::less, following, at.number(rows)), following, at.number(0))}};
}

constexpr std::size_t many = 1000;

constexpr auto functions = std::to_array<LibraryFunction>({
    {"abs(x)", Kind::number, 1, 1, plain<Op::abs>},
    {"min(a, b)", Kind::number, 2, many, plain<Op::min>},
    {"max(a, b)", Kind::number, 2, many, plain<Op::max>},
    {"clamp(x, low, high)", Kind::number, 3, 3, clamp},
    {"floor(x)", Kind::number, 1, 1, plain<Op::floor>},
    {"ceil(x)", Kind::number, 1, 1, plain<Op::ceil>},
    {"round(x)", Kind::number, 1, 1, plain<Op::round>},
    {"sqrt(x)", Kind::number, 1, 1, plain<Op::sqrt>},
    {"pow(base, exponent)", Kind::number, 2, 2, plain<Op::pow>},
    {"exp(x)", Kind::number, 1, 1, plain<Op::exp>},
    {"log(x)", Kind::number, 1, 1, plain<Op::log>},
    {"sin(degrees)", Kind::number, 1, 1, plain<Op::sin>},
    {"cos(degrees)", Kind::number, 1, 1, plain<Op::cos>},
    {"atan2(y, x)", Kind::number, 2, 2, plain<Op::atan2>},
    {"lerp(a, b, t)", Kind::unknown, 3, 3, lerp},
    {"random(low, high)", Kind::number, 2, 2, random},
    {"random_int(low, high)", Kind::number, 2, 2, random_int},
    {"chance(probability)", Kind::boolean, 1, 1, chance},
    {"vec(x, y, z)", Kind::vec, 3, 3, vec},
    {"length(v)", Kind::number, 1, 1, length},
    {"normalize(v)", Kind::vec, 1, 1, normalize},
    {"dot(a, b)", Kind::number, 2, 2, dot},
    {"cross(a, b)", Kind::vec, 2, 2, cross},
    {"distance(a, b)", Kind::number, 2, 2, distance},
    {"angle(a, b)", Kind::number, 2, 2, angle},
    {"rotate(v, degrees)", Kind::vec, 2, 2, rotate},
    {"move_toward(from, to, step)", Kind::vec, 3, 3, move_toward},
    {"next(row)", Kind::unknown, 1, 1, next},
});

}  // namespace

std::span<const LibraryFunction> maths_functions() { return functions; }

}  // namespace cbp::compile
