// What follows a dot or stands in brackets.
#include <fmt/format.h>

#include "compile/lower/constants.hpp"
#include "compile/lower/reference.hpp"
#include "compile/plan/types.hpp"

namespace cbp::compile {
namespace {

using Form = Reference::Form;
using program::Field;

constexpr std::string_view state_hint = "to test a machine, write `in_state(ENTITY, STATE)`";

Reference failed(Lowering& at, Span span, std::string message, std::string hint = {}) {
    return refer_to_value(at.error(span, std::move(message), std::move(hint)), span);
}

std::vector<std::string> public_names(const Variables& fields) {
    std::vector<std::string> names = keys_of(fields);
    std::erase_if(names, [](const std::string& name) { return name.starts_with('_'); });
    return names;
}

// One shape's way of having something that is read through an entity.
struct Holder {
    const Plan* plan = nullptr;
    Guard guard;
    const Variable* variable = nullptr;
};

void add_parts(const Plan& plan, const std::string& component, const std::string& field, std::vector<Holder>& holders) {
    for (const PartPlan* part : plan.parts_named(component)) {
        if (const Variable* variable = find_in(part->fields, field))
            holders.push_back({&plan, part->present, variable});
    }
}

// `component` is empty for a var, or for the field that the name is short for.
std::vector<Holder> holders_in(const Plan& plan, const std::string& component, const std::string& name) {
    std::vector<Holder> holders;
    if (const Variable* var = component.empty() ? find_in(plan.vars, name) : nullptr) return {{&plan, {}, var}};
    const std::string owner = component.empty() ? std::string(component_of_shorthand(name)) : component;
    if (!owner.empty()) add_parts(plan, owner, name, holders);
    return holders;
}

const Compilation::Member& find_member(Compilation& compilation, const std::string& component,
                                       const std::string& name) {
    const std::string label = component.empty() ? name : component + "." + name;
    const auto [found, is_new] = compilation.members.try_emplace(label);
    Compilation::Member& member = found->second;
    if (!is_new) return member;

    std::set<Id> tables;
    for (const auto* list : {component.empty() ? find_in(compilation.tables_with_var, name) : nullptr,
                             find_in(compilation.tables_with_part,
                                     component.empty() ? std::string(component_of_shorthand(name)) : component)}) {
        if (list != nullptr) tables.insert(list->begin(), list->end());
    }
    Field field{label};
    for (const Id table : tables) {
        for (const Holder& holder : holders_in(compilation.plans[table], component, name)) {
            const Variable* first = member.variable != nullptr ? member.variable : member.variable = holder.variable;
            const bool known = first->type.kind != Kind::unknown && holder.variable->type.kind != Kind::unknown;
            if (known && (first->type != holder.variable->type || first->per != holder.variable->per))
                member.other = holder.variable;
            if (holder.plan->made) field.places.push_back({table, holder.guard, holder.variable->words});
        }
    }
    // A shorthand that no var shares is the same field as its long form, so that code reads it once.
    const bool is_short = component.empty() && !compilation.tables_with_var.contains(name) && !tables.empty();
    member.field = compilation.field(is_short ? fmt::format("{}.{}", component_of_shorthand(name), name) : label,
                                     [&] { return std::move(field.places); });
    return member;
}

void check_not_early(Lowering& at, const Reference& entity) {
    const Scope& scope = at.scope;
    if (!scope.creating || entity.value.named == no_id || scope.declaration == no_id) return;
    const Compilation& compilation = at.compilation;
    // The world's variables come before every entity.
    const bool is_world = scope.declaration == compilation.declarations.size();
    const auto is_earlier = [&](Id other) {
        const Id own_scene = compilation.declarations[scope.declaration].scene;
        const Id its_scene = compilation.declarations[other].scene;
        return own_scene == its_scene ? other < scope.declaration : own_scene != no_id;
    };
    if (!is_world && std::ranges::any_of(compilation.names[entity.value.named].declarations, is_earlier)) return;
    const std::string& name = compilation.names[entity.value.named].text;
    at.error(entity.span, fmt::format("'{}' is read before it has its initial values", name),
             is_world ? "assign the variable in a scene's `init`, or in the entity's"
                      : "declare it earlier, or read it in `init`");
}

std::vector<std::string> members_of(const Plan& plan) {
    std::vector<std::string> names = keys_of(plan.vars);
    for (const PartPlan& part : plan.parts) names.push_back(part.name());
    names.insert(names.end(), {"position", "rotation", "scale", "velocity"});
    return names;
}

// An entity that is named in the code has a known shape, so a misspelling need not wait for the run.
bool check_has(Lowering& at, const Reference& entity, const std::string& component, const syntax::Name& name) {
    if (!entity.by_name) return true;
    const Plan* plan = nullptr;
    for (const Id declaration : at.compilation.names[entity.value.named].declarations) {
        plan = &at.compilation.plans[at.compilation.declarations[declaration].table];
        if (!holders_in(*plan, component, name.text).empty()) return true;
        if (lacks_its_prefab(at.compilation, *plan)) return false;
    }
    const std::vector<const PartPlan*> parts = plan->parts_named(component);
    std::string hint = did_you_mean(
        name.text, component.empty() || parts.empty() ? members_of(*plan) : public_names(parts[0]->fields));
    for (const PartPlan& part : plan->parts) {
        if (component.empty() && part.fields.contains(name.text))
            hint = fmt::format("did you mean '{}.{}'?", part.name(), name.text);
    }
    if (component.empty() && name.text == "position") hint = "give it a place with `at:`";
    if (component.empty() && name.text == "state" && !plan->machines.empty()) hint = state_hint;
    const std::string& owner = at.compilation.names[entity.value.named].text;
    at.error(name.span, fmt::format("'{}' has no '{}{}{}'", owner, component, component.empty() ? "" : ".", name.text),
             hint);
    return false;
}

Reference foreign_member(Lowering& at, const Reference& entity, const std::string& component,
                         const syntax::Name& name) {
    Compilation& compilation = at.compilation;
    check_not_early(at, entity);
    if (!check_has(at, entity, component, name)) return refer_to_value(at.unknown(), name.span);
    const Compilation::Member& member = find_member(compilation, component, name.text);
    const syntax::Name label{component.empty() ? name.text : component + "." + name.text, name.span};
    if (member.variable == nullptr) {
        std::vector<std::string> known = keys_of(compilation.tables_with_var);
        std::string hint;
        for (const model::Component& type : compilation.scenario.components) {
            for (const model::Variable& field : type.fields) {
                if (type.name.text == component) known.push_back(field.name.text);
                if (component.empty() && field.name.text == name.text)
                    hint = fmt::format("did you mean '{}.{}'?", type.name.text, name.text);
            }
        }
        if (name.text == "position") hint = "give it a place with `at:`";
        if (label.text == "state" && hint.empty()) hint = state_hint;
        return unknown_var(at, name, fmt::format("no entity has '{}'", label.text), known, hint);
    }
    if (member.other != nullptr) {
        return failed(
            at, name.span,
            fmt::format(
                "'{}' is read through an entity, so it must have one type, but it is {} in one and {} in another",
                label.text, compilation.describe(member.variable->type), compilation.describe(member.other->type)),
            "rename one of them");
    }

    Reference reference = refer_to_variable(*member.variable, label);
    reference.own = false;
    reference.variable = nullptr;
    if (!at.scope.role.alone && reference.refusal.empty()) {
        reference.refusal = fmt::format("an entity cannot assign another's '{}'", label.text);
        reference.refusal_hint = "entities act at the same time: send it a command, and let its reaction assign";
    }
    const Plan* lone = lone_plan(at, entity.value);
    const std::vector<Holder> holders =
        lone != nullptr ? holders_in(*lone, component, name.text) : std::vector<Holder>{};
    if (!holders.empty() && holders[0].guard.always()) {
        reference.words = holders[0].variable->words;
        reference.variable = holders[0].variable;
        for (Operand& word : reference.words) {
            if (word.place == Operand::Place::column) word = Operand::shared(lone->table, word.index);
        }
        return reference;
    }
    reference.form = Form::field;
    reference.field = member.field;
    reference.value = entity.value;
    return reference;
}

Reference member_of_self(Lowering& at, const syntax::Name& name) {
    const Plan& plan = *at.scope.plan;
    if (const Variable* var = find_in(plan.vars, name.text)) return refer_to_variable(*var, name);
    if (!component_of_shorthand(name.text).empty())
        return own_member(at, std::string(component_of_shorthand(name.text)), name);
    if (at.compilation.tables_with_part.contains(name.text))
        return {.form = Form::component, .span = name.span, .name = name.text, .own = true};
    if (plan.lenient) return refer_to_name(at, name);
    return unknown_var(at, name, fmt::format("'{}' has no '{}'", plan.name, name.text), members_of(plan));
}

Reference member_of_row(Lowering& at, const Value& row, const syntax::Name& name) {
    const model::Table& table = at.compilation.scenario.tables[row.type.table];
    const auto found = std::ranges::find(table.columns, name.text, &syntax::Name::text);
    if (found == table.columns.end()) {
        std::vector<std::string> known;
        known.reserve(table.columns.size());
        for (const syntax::Name& column : table.columns) known.push_back(column.text);
        return failed(at, name.span, fmt::format("the table '{}' has no column '{}'", table.name.text, name.text),
                      did_you_mean(name.text, known));
    }
    const auto column = static_cast<std::size_t>(found - table.columns.begin());
    if (row.is_constant()) {
        return refer_to_value(
            cell_value(at, row.type.table, static_cast<std::size_t>(at.program().number(row.word())), column),
            name.span);
    }
    Reference cells{.form = Form::stored, .span = name.span, .per = row.type.table, .row = row.word()};
    for (std::size_t each = 0; each < table.rows.size(); ++each) {
        Value cell = cell_value(at, row.type.table, each, column);
        if (each == 0) cells.type = cell.type;
        // One of another type has been reported with its table.
        if (cell.type != cells.type) cell = at.unknown(cells.type);
        cells.words.insert(cells.words.end(), cell.all().begin(), cell.all().end());
    }
    return refer_to_value(load(at, cells), name.span);
}

Reference axis_of(Lowering& at, Reference vec, const syntax::Name& name) {
    const std::size_t axis = name.text.size() == 1 ? std::string_view("xyz").find(name.text) : std::string_view::npos;
    if (axis == std::string_view::npos)
        return failed(at, name.span, fmt::format("a vec has no '{}'", name.text), "its parts are x, y and z");
    if (vec.form != Form::value) {
        vec.axis = static_cast<int>(axis);
        return vec;
    }
    vec.value = {Kind::number, {vec.value.words[axis]}};
    vec.type = Kind::number;
    return vec;
}

Reference indexed(Lowering& at, const Expr& expr) {
    Reference base = refer(at, *expr.parts[0]);
    if (base.per == no_id || base.row || (base.form != Form::stored && base.form != Form::field)) {
        lower(at, *expr.parts[1]);
        if (load(at, base).type.kind == Kind::unknown) return base;
        return failed(at, expr.span, "only a `per` variable can be indexed", "declare it as `{per: TABLE, value: 0}`");
    }
    base.row = lower_as(at, *expr.parts[1], {Kind::row, base.per}, "the index").word();
    return base;
}

}  // namespace

const Plan* lone_plan(Lowering& at, const Value& entity) {
    if (entity.named == no_id || at.scope.creating) return nullptr;
    const Id table = at.compilation.declarations[at.compilation.names[entity.named].declarations.front()].table;
    return at.program().shapes[table].one_a_world ? &at.compilation.plans[table] : nullptr;
}

Id position_field(Compilation& compilation) { return find_member(compilation, "Transform", "position").field; }

Value position_of(Lowering& at, const Expr& expr) {
    Reference reference = refer(at, expr);
    if (reference.value_type().kind != Kind::entity)
        return at.expect(load(at, reference), Kind::vec, expr.span, "a place");
    if (reference.own && reference.form == Form::value)
        return load(at, own_member(at, "Transform", {"position", expr.span}));
    if (reference.form != Form::value) reference = refer_to_value(load(at, reference), expr.span);
    return at.expect(load(at, foreign_member(at, reference, "Transform", {"position", expr.span})), Kind::vec,
                     expr.span);
}

Reference own_member(Lowering& at, const std::string& component, const syntax::Name& field) {
    const Plan& plan = *at.scope.plan;
    const std::vector<const PartPlan*> parts = plan.parts_named(component);
    const syntax::Name label{component + "." + field.text, field.span};
    if (parts.empty() && (plan.lenient || lacks_its_prefab(at.compilation, plan))) {
        const Variable* elsewhere = find_member(at.compilation, component, field.text).variable;
        return elsewhere != nullptr ? refer_to_variable(*elsewhere, label) : refer_to_value(at.unknown(), field.span);
    }
    if (parts.empty()) {
        return failed(at, field.span,
                      fmt::format("'{}' has no {}, so it has no '{}'", plan.name, component, field.text),
                      component == "Transform" ? "give it a place with `at:`"
                                               : fmt::format("list `{}: {{}}` under its `components`", component));
    }
    const Variable* variable = find_in(parts[0]->fields, field.text);
    if (variable == nullptr) {
        return failed(at, field.span, fmt::format("{} has no field '{}'", parts[0]->type->name.text, field.text),
                      did_you_mean(field.text, public_names(parts[0]->fields)));
    }
    Reference reference = refer_to_variable(*variable, label);
    reference.needs = parts[0]->present;
    if (parts.size() > 1 && !parts[0]->present.always()) {
        reference.form = Form::field;
        reference.field = find_member(at.compilation, component, field.text).field;
        reference.value = at.self();
        reference.needs = {};
    }
    return reference;
}

Reference member_of(Lowering& at, Reference base, const syntax::Name& name) {
    Compilation& compilation = at.compilation;
    if (base.form == Form::component)
        return base.own ? own_member(at, base.name, name) : foreign_member(at, base, base.component, name);
    if (base.form == Form::world) {
        const Variable* variable = find_in(compilation.world, name.text);
        if (variable == nullptr)
            return unknown_name(at, name, fmt::format("`world` has no '{}'", name.text), keys_of(compilation.world));
        Reference reference = refer_to_variable(*variable, {"world." + name.text, name.span});
        reference.is_world = true;
        return reference;
    }
    if (base.form == Form::table) {
        if (const Id* row = find_in(compilation.rows[base.per], name.text))
            return refer_to_value({{Kind::row, base.per}, {at.number(*row)}}, name.span);
        return failed(at, name.span, fmt::format("the table '{}' has no row '{}'", base.name, name.text),
                      did_you_mean(name.text, keys_of(compilation.rows[base.per])));
    }

    const Type type = base.value_type();
    if (type.kind == Kind::vec && (base.per == no_id || base.row)) return axis_of(at, std::move(base), name);
    if (type.kind == Kind::entity && base.own && base.form == Form::value) return member_of_self(at, name);
    const Value value = load(at, base);
    if (value.type.kind == Kind::unknown) return refer_to_value(value, name.span);
    if (type.kind == Kind::row) return member_of_row(at, value, name);
    if (type.kind != Kind::entity || at.scope.role.who == Role::Who::nobody) {
        return failed(at, name.span, fmt::format("{} has no '{}'", compilation.describe(type), name.text));
    }

    if (base.form != Form::value) base = refer_to_value(value, base.span);
    if (compilation.tables_with_var.contains(name.text) ||
        (!compilation.tables_with_part.contains(name.text) && !compilation.components.contains(name.text))) {
        return foreign_member(at, base, "", name);
    }
    base.form = Form::component;
    base.component = name.text;
    return base;
}

Reference refer(Lowering& at, const Expr& expr) {
    const Descent descent(at.compilation, expr.span);
    if (expr.kind == Expr::Kind::name) return refer_to_name(at, expr.name);
    if (expr.kind == Expr::Kind::index) return indexed(at, expr);
    if (expr.kind != Expr::Kind::field) return refer_to_value(lower(at, expr), expr.span);
    Reference reference = member_of(at, refer(at, *expr.parts[0]), expr.name);
    if (reference.form != Form::component) reference.span = expr.span;
    return reference;
}

}  // namespace cbp::compile
