// What Yarn's expressions need beyond the language's own functions. Users cannot write these names.
#include "base/text.hpp"
#include "compile/lower/library.hpp"

namespace cbp::compile {
namespace {

Value let(Lowering& at, const Expr& call) {
    const Value bound = lower(at, *call.parts[1]);
    at.scope.locals.push_back({call.parts[0]->name.text, bound});
    const Value result = lower(at, *call.parts[2]);
    at.scope.locals.pop_back();
    return result;
}

Value fail(Lowering& at, const Expr& call) {
    at.emit({.kind = Site::Kind::fault, .span = call.span}, lower_parts(at, *call.parts[0]));
    return lower(at, *call.parts[1]);
}

Value shown(Lowering& at, const Expr& call) {
    const Value value = lower(at, *call.parts[0]);
    if (value.type.kind == Kind::boolean)
        return {Kind::text,
                {at.select(at.to_condition(value.word()), at.text("True").word(), at.text("False").word())}};
    if (value.type.kind != Kind::number)
        return at.expect(value, Kind::text, call.span, "a value in Yarn, unless it is a number or a bool,");
    if (value.is_constant()) return at.text(single_text(at.program().number(value.word())));
    return {Kind::text, {at.word_of({.op = Op::format_single, .a = value.word()})}};
}

Value number(Lowering& at, const Expr& call) {
    const Value value = lower(at, *call.parts[0]);
    if (value.type.kind == Kind::boolean) return {Kind::number, {at.to_word(value.word())}};
    if (value.type.kind != Kind::text) return at.expect(value, Kind::number, call.span);
    const Id site = at.compilation.fault(call.span, "this text is not a number");
    return {Kind::number, {at.word_of({.op = Op::parse_number, .site = site, .a = value.word()})}};
}

constexpr auto functions = std::to_array<LibraryFunction>({
    {"_let(NAME, value, result)", Kind::unknown, 3, 3, let},
    {"_fail(message, stand_in)", Kind::unknown, 2, 2, fail, false},
    {"_shown(value)", Kind::text, 1, 1, shown, false},
    {"_number(value)", Kind::number, 1, 1, number, false},
});

}  // namespace

std::span<const LibraryFunction> script_functions() { return functions; }

}  // namespace cbp::compile
