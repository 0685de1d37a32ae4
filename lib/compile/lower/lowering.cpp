#include "compile/lower/lowering.hpp"

#include <fmt/format.h>

#include "base/limits.hpp"
#include "compile/plan/planner.hpp"

namespace cbp::compile {

Descent::Descent(Compilation& compilation, Span span) : compilation_(compilation) {
    compilation.count_work(span);
    if (compilation.depth == limits::code_depth) {
        compilation.error(span, fmt::format("code is nested deeper than the limit of {} levels", limits::code_depth),
                          "blocks, expressions, and the `define`s and actions that they use all count");
        throw TooLarge{};
    }
    ++compilation.depth;
}

Lowering::Lowering(Compilation& shared, Scope start)
    : Builder(shared, start.plan->table), compilation(shared), scope(std::move(start)) {}

Lowering Lowering::of_entity(Compilation& compilation, const Plan& plan) {
    return {compilation, {Role::entity(), &plan, &plan}};
}

Lowering Lowering::of_world(Compilation& compilation, Role role, const ScenePlan* scene) {
    return {compilation, {role, &compilation.plans.front(), scene, scene}};
}

Lowering Lowering::from_outside(Compilation& compilation, Id table) {
    if (table == program::world_table) return of_world(compilation, Role::world());
    const Plan& plan = compilation.plans[table];
    return {compilation, {.role = {Role::Who::entity, true}, .plan = &plan, .owner = &plan, .outside = true}};
}

Value Lowering::unknown(Type type) { return {type, {number(0), number(0), number(0)}}; }

Value Lowering::error(Span span, std::string message, std::string hint) {
    compilation.error(visible(span), std::move(message), std::move(hint));
    return unknown();
}

Value Lowering::expect(Value value, Type type, Span span, std::string_view what) {
    if (value.type == type) return value;
    if (value.type.kind == Kind::unknown || type.kind == Kind::unknown) return unknown(type);
    std::string hint;
    if (type.kind == Kind::boolean && value.type.kind == Kind::number)
        hint = "compare it with something, as in `x > 0`";
    if (type.kind == Kind::boolean && value.type.kind == Kind::entity)
        hint = "to ask whether there is one, write `exists(x)`";
    if (type.kind == Kind::vec && value.type.kind == Kind::entity) hint = "where an entity is, is `x.position`";
    if (type.kind == Kind::vec && value.type.kind == Kind::number) hint = "a vec is written `vec(x, y, z)`";
    if (type.kind == Kind::text) hint = "text goes in quotes, and takes values in braces: 'hp is {hp}'";
    error(span,
          fmt::format("{} must be {}, but this is {}", what.empty() ? "the value" : what, compilation.describe(type),
                      compilation.describe(value.type)),
          hint);
    return unknown(type);
}

Id Lowering::site(Site site) {
    site.span = visible(site.span);
    return compilation.site(std::move(site));
}

Id Lowering::overflow() { return compilation.fault(visible(anchor), "overflow: the result is too large for a number"); }

Value Lowering::snapshot(Value value) {
    for (unsigned part = 0; part < value.type.width(); ++part) value.words[part] = Builder::snapshot(value.words[part]);
    return value;
}

Value Lowering::argument(Type type) {
    Value value{type};
    for (unsigned part = 0; part < type.width(); ++part)
        value.words[part] = word_of({.op = Op::argument, .id = next_argument_++});
    return value;
}

void Lowering::declare(const syntax::Name& name, Value value, std::string_view what) {
    if (!is_builtin()) {
        check_not_hiding(compilation, name, what);
        std::string_view hidden;
        if (scope.locals.find(name.text, scope.first_own_local) != nullptr) hidden = "an earlier value";
        if (scope.part != nullptr && scope.part->fields.contains(name.text)) hidden = "the field";
        if (scope.owner != nullptr && scope.owner->vars.contains(name.text)) hidden = "the var";
        if (!hidden.empty()) {
            error(name.span, fmt::format("the {} '{}' would hide {} of that name", what, name.text, hidden),
                  "rename one of them");
        }
    }
    scope.locals.push_back({name.text, value});
}

void Lowering::emit(Site of, const std::vector<Value>& values) {
    std::vector<Operand> words;
    for (const Value& value : values) {
        of.types.push_back(value.type);
        words.insert(words.end(), value.all().begin(), value.all().end());
    }
    emit(site(std::move(of)), std::move(words));
}

void Lowering::cover(program::Probe::Kind kind, Span span, const std::string& name) {
    if (compilation.options.coverage && !is_builtin())
        emit(Site{.kind = Site::Kind::cover, .id = compilation.probe(kind, span, name)});
}

Operand Lowering::running() {
    const Id halted = program().shapes[scope.plan->table].halted;
    return halted == no_id ? number(1) : holds({halted, 0, 1});
}

}  // namespace cbp::compile
