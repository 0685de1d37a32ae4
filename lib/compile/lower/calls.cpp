// Calls: of the library's functions, and of the scenario's own, which are expanded in place.
#include <fmt/format.h>

#include "base/counted.hpp"
#include "compile/lower/library.hpp"
#include "compile/lower/outside.hpp"

namespace cbp::compile {
namespace {

Value unknown_function(Lowering& at, const Expr& call) {
    std::vector<std::string> known = keys_of(at.compilation.functions);
    for (const auto functions : {maths_functions(), world_functions()}) {
        for (const LibraryFunction& function : functions) known.emplace_back(function.name());
    }
    known.insert(known.end(), {"count", "any", "nearest", "sum", "mean", "lowest", "highest", "best", "pick"});
    return at.error(call.name.span, fmt::format("unknown function '{}'", call.name.text),
                    did_you_mean(call.name.text, known));
}

Value expand_define(Lowering& at, const model::Function& function, const Expr& call) {
    if (!function.value) {
        return at.error(call.name.span, fmt::format("'{}' is an action, and has no value", call.name.text),
                        fmt::format("write `{} {}` as a statement", function.host ? "call" : "run", call.name.text));
    }
    Value value = at.unknown();
    with_function(at, function, call.parts, call.span, [&] {
        const Temporarily no_draws(at.scope.role.no_draws, std::string_view("a `define`"));
        const Id hosted = at.scope.role.who == Role::Who::nobody ? no_id : hosted_id(at.compilation, call.name.text);
        Code stand_in = at.capture([&] { value = lower(at, *function.value); });
        if (hosted == no_id) return at.append(std::move(stand_in));
        value = lower_host_value(at, {.kind = Site::Kind::host, .span = call.span, .id = hosted},
                                 last_locals(at, function.arguments.size()), value.type);
    });
    return value;
}

}  // namespace

const LibraryFunction* find_library_function(std::string_view name) {
    for (const auto functions : {maths_functions(), world_functions(), script_functions()}) {
        const auto found = std::ranges::find(functions, name, &LibraryFunction::name);
        if (found != functions.end()) return &*found;
    }
    return nullptr;
}

bool is_builtin_name(std::string_view name) {
    constexpr std::array names{"self",   "index",      "tick",       "time",  "dt",
                               "paused", "state_time", "scene_time", "world", "_now"};
    return std::ranges::find(names, name) != names.end();
}

Operand stream_for(Lowering& at, const syntax::Name& function) {
    if (!at.scope.role.no_draws.empty()) {
        at.error(function.span,
                 fmt::format("`{}` draws a random number, which {} may not do", function.text, at.scope.role.no_draws),
                 "draw it in a block, and keep it in a var or with `let`");
    }
    return Operand::column(at.program().shapes[at.scope.plan->table].random);
}

Operand draw(Lowering& at, const syntax::Name& function) {
    const Operand stream = stream_for(at, function);
    return at.scope.role.no_draws.empty() ? at.word_of({.op = Op::draw, .a = stream}) : at.number(0);
}

std::vector<Value> lower_arguments(Lowering& at, const std::vector<ExprPtr>& given,
                                   const std::vector<model::Argument>& declared, const std::string& callee, Span span) {
    if (given.size() != declared.size()) {
        std::vector<std::string> names;
        names.reserve(declared.size());
        for (const model::Argument& argument : declared)
            names.push_back(argument.name.text + ": " + argument.type.text);
        at.error(span, fmt::format("'{}' takes {}, not {}", callee, counted(declared.size(), "argument"), given.size()),
                 declared.empty() ? "" : fmt::format("{}({})", callee, fmt::join(names, ", ")));
    }
    std::vector<Value> values;
    for (std::size_t place = 0; place < declared.size(); ++place) {
        const Type type = at.compilation.type_named(declared[place].type);
        const std::string what = fmt::format("'{}' of '{}'", declared[place].name.text, callee);
        values.push_back(place < given.size() ? lower_as(at, *given[place], type, what) : at.unknown(type));
    }
    return values;
}

void with_function(Lowering& at, const model::Function& function, const std::vector<ExprPtr>& arguments, Span span,
                   const std::function<void()>& expand) {
    at.compilation.used_functions.insert(&function);
    const std::vector<Value> values = lower_arguments(at, arguments, function.arguments, function.name.text, span);
    if (std::ranges::find(at.expanding, &function) != at.expanding.end()) {
        at.error(span, fmt::format("'{}' uses itself", function.name.text),
                 "a `define` or an action may not be recursive; there is `repeat`");
        return;
    }
    const std::size_t outer = at.scope.locals.size();
    const Temporarily own_locals(at.scope.first_own_local, outer);
    for (std::size_t place = 0; place < values.size(); ++place) {
        // Only an action can change what an argument was read from.
        at.scope.locals.push_back(
            {function.arguments[place].name.text, function.value ? values[place] : at.snapshot(values[place])});
    }
    at.expanding.push_back(&function);
    expand();
    at.expanding.pop_back();
    at.scope.locals.shrink_to(outer);
}

Value lower_call(Lowering& at, const Expr& call) {
    if (const auto* own = at.is_builtin() ? nullptr : find_in(at.compilation.functions, call.name.text))
        return expand_define(at, **own, call);
    const LibraryFunction* function = find_library_function(call.name.text);
    if (function == nullptr) return unknown_function(at, call);
    if (call.parts.size() < function->fewest || call.parts.size() > function->most) {
        at.error(call.span, fmt::format("`{}` cannot take {}", call.name.text, counted(call.parts.size(), "argument")),
                 fmt::format("write `{}`", function->usage));
        return at.unknown(function->result);
    }
    if (!function->is_constant && at.scope.role.who == Role::Who::nobody) {
        at.error(call.name.span,
                 fmt::format("`{}` cannot be used in a value that must be known before the run", call.name.text));
        return at.unknown(function->result);
    }
    return function->lower(at, call);
}

}  // namespace cbp::compile
