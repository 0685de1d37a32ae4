// Bare names.
#include <fmt/format.h>

#include <charconv>

#include "compile/lower/constants.hpp"
#include "compile/lower/library.hpp"
#include "compile/lower/reference.hpp"
#include "compile/plan/types.hpp"

namespace cbp::compile {
namespace {

using Who = Role::Who;

Reference fixed(const Value& value, const syntax::Name& name, std::string_view what) {
    Reference reference = refer_to_value(value, name.span);
    reference.name = name.text;
    reference.refusal = fmt::format("'{}' is {}, and cannot be assigned", name.text, what);
    return reference;
}

std::optional<Value> clock_value(Lowering& at, const syntax::Name& name) {
    const program::WorldColumns& columns = at.program().world;
    const Scope& scope = at.scope;
    const auto number = [](Operand word) { return Value{Kind::number, {word}}; };
    if (name.text == "tick") return number(at.world_word(columns.tick));
    if (name.text == "time") return number(at.seconds_in(at.world_word(columns.played)));
    if (name.text == "_now") return number(at.world_word(columns.played));
    if (name.text == "paused") return Value{Kind::boolean, {at.world_word(columns.paused)}};
    if (name.text == "state_time") {
        if (scope.machine == nullptr) {
            return scope.plan->lenient ? at.unknown(Kind::number)
                                       : at.error(name.span, "`state_time` can only be read in a state's code");
        }
        const Operand entered = Operand::column(scope.machine->states[scope.state].entered_at);
        return number(at.seconds_in(at.arithmetic(Op::subtract, scope.machine->now, entered)));
    }
    if (name.text != "scene_time") return std::nullopt;
    if (scope.scene != nullptr) return number(at.seconds_in(scope.scene->clock));
    Operand clock = at.number(0);
    for (const ScenePlan& scene : at.compilation.scene_plans) {
        const Guard shown{columns.shown, static_cast<std::uint16_t>(scene.id + 1),
                          static_cast<std::uint16_t>(scene.id + 2)};
        clock = at.select(at.holds(shown, program::world_table), scene.clock, clock);
    }
    return number(at.seconds_in(clock));
}

std::optional<Reference> builtin_name(Lowering& at, const syntax::Name& name) {
    if (name.text == "dt") return fixed({Kind::number, {at.number(1 / rate_of(at, name.span))}}, name, "built in");
    if (at.scope.role.who == Who::nobody) return std::nullopt;
    if (name.text == "world") return Reference{.form = Reference::Form::world, .span = name.span, .name = name.text};
    if (name.text == "_focus_is_read") {
        return fixed({Kind::boolean, {at.number(at.compilation.survey.mentioned.contains("focus") ? 1 : 0)}}, name,
                     "built in");
    }
    if (name.text == "self" || name.text == "index") {
        if (at.scope.role.who != Who::entity) {
            return refer_to_value(
                at.error(name.span, fmt::format("there is no `{}` here: no entity runs this code", name.text),
                         "name the entity, as in `hero.hp`"),
                name.span);
        }
        Reference reference = fixed(
            name.text == "self" ? at.self() : Value{Kind::number, {at.word_of({.op = Op::index})}}, name, "built in");
        reference.own = name.text == "self";
        return reference;
    }
    const std::optional<Value> value = clock_value(at, name);
    return value ? std::optional(fixed(*value, name, "built in")) : std::nullopt;
}

std::optional<Reference> entity_name(Lowering& at, const syntax::Name& name) {
    Compilation& compilation = at.compilation;
    const std::size_t hash = name.text.find('#');
    const std::string base = name.text.substr(0, hash);
    const Id* id = find_in(compilation.name_ids, base);
    const bool may_be_spawned =
        compilation.fragment != nullptr && hash != std::string::npos && compilation.counters.contains(base);
    if (id == nullptr && !may_be_spawned) return std::nullopt;

    std::size_t number = 1;
    if (hash != std::string::npos &&
        std::from_chars(&name.text[hash + 1], name.text.data() + name.text.size(), number).ec != std::errc{}) {
        number = 0;
    }
    std::size_t most = 0;
    for (const Id declaration : id != nullptr ? compilation.names[*id].declarations : std::vector<Id>{}) {
        const Declaration& one = compilation.declarations[declaration];
        if ((one.entity->count != nullptr) == (hash != std::string::npos)) most = std::max(most, one.count);
    }
    if (compilation.fragment != nullptr && hash != std::string::npos && number >= 1 &&
        (number <= most || may_be_spawned)) {
        if (number > most) compilation.fragment->spawned.emplace(name.span, name.text);
        return fixed({Kind::entity, {at.variable(compilation.late_constant(Kind::entity, name.text, 0))}}, name,
                     "an entity");
    }
    if (number < 1 || number > most) {
        if (hash == std::string::npos && !at.scope.plan->parts_named(base).empty()) return std::nullopt;
        const std::string message = hash == std::string::npos ? fmt::format("'{}' is a group of entities", base)
                                                              : fmt::format("there is no entity '{}'", name.text);
        const std::string hint = hash == std::string::npos ? fmt::format("name one of them, as in `{}#1`", base)
                                 : most == 0               ? fmt::format("no numbered '{}' is declared", base)
                                                           : fmt::format("they are numbered from 1 to {}", most);
        return refer_to_value(at.error(name.span, message, hint), name.span);
    }
    Reference reference = fixed({Kind::entity, {compilation.binding(*id, number - 1)}, *id}, name, "an entity");
    reference.by_name = true;
    return reference;
}

std::optional<Reference> own_name(Lowering& at, const syntax::Name& name) {
    const Scope& scope = at.scope;
    if (const Local* local = scope.locals.find(name.text)) {
        Reference reference = fixed(local->value, name, "a `let` or an argument");
        reference.refusal_hint = "to keep a value that changes, give the entity a var";
        return reference;
    }
    if (const Variable* field = scope.part != nullptr ? find_in(scope.part->fields, name.text) : nullptr) {
        Reference reference = refer_to_variable(*field, name);
        if (at.is_builtin()) reference.refusal.clear();
        return reference;
    }
    if (const Variable* var =
            scope.owner != nullptr && !at.is_builtin() ? find_in(scope.owner->vars, name.text) : nullptr) {
        return refer_to_variable(*var, name);
    }
    return std::nullopt;
}

std::vector<std::string> visible_names(Lowering& at) {
    const Scope& scope = at.scope;
    std::vector<std::string> names = keys_of(at.compilation.params);
    const auto add = [&](const std::vector<std::string>& more) { names.insert(names.end(), more.begin(), more.end()); };
    add(keys_of(at.compilation.tables));
    if (scope.role.who == Who::nobody) return names;
    for (const Local& local : scope.locals.all()) names.push_back(local.name);
    if (scope.part != nullptr) add(keys_of(scope.part->fields));
    if (scope.owner != nullptr) add(keys_of(scope.owner->vars));
    if (scope.plan->lenient) add(keys_of(at.compilation.tables_with_var));
    for (const PartPlan& part : scope.plan->parts) names.push_back(part.name());
    add(keys_of(at.compilation.name_ids));
    add(keys_of(at.compilation.functions));
    add({"self", "index", "tick", "time", "dt", "paused", "state_time", "world", "position", "velocity", "true",
         "false", "none"});
    return names;
}

std::string where_it_might_be(Lowering& at, const std::string& name) {
    const Scope& scope = at.scope;
    for (Id table = 0; table < at.compilation.rows.size(); ++table) {
        if (at.compilation.rows[table].contains(name))
            return fmt::format("did you mean '{}.{}'?", at.compilation.scenario.tables[table].name.text, name);
    }
    if (name == "yes" || name == "no" || name == "on" || name == "off") return "a bool is `true` or `false`";
    if (scope.role.who == Who::nobody) return {};
    if (at.compilation.world.contains(name)) return fmt::format("did you mean 'world.{}'?", name);
    for (const PartPlan& part : scope.plan->parts) {
        if (part.fields.contains(name)) return fmt::format("did you mean '{}.{}'?", part.name(), name);
    }
    if (name == "sender")
        return "`sender` can be read in the `when` and `do` of a reaction, or of a transition with `on`";
    if (name == "it") return "`it` is the candidate of a selector, as in `count(guard where it.hp > 0)`";
    if (name == "listener") return "`listener` can be read in a dialogue";
    for (const model::Command& command : at.compilation.scenario.commands) {
        const auto is_it = [&](const model::Argument& argument) { return argument.name.text == name; };
        if (std::ranges::any_of(command.arguments, is_it) && !at.compilation.tables_with_var.contains(name)) {
            return fmt::format("it is an argument of {}: read it in a `when` or `do` whose `on` commands all have it",
                               command.name.text);
        }
    }
    for (const ScenePlan& scene : at.compilation.scene_plans) {
        if (scene.vars.contains(name)) return "a scene's vars are its own; to share one, declare it under `world`";
    }
    if (at.compilation.prefabs.contains(name))
        return fmt::format("that is a prefab: name an entity, or select them, as in `count({})`", name);
    if (at.compilation.tables_with_var.contains(name)) {
        if (scope.role.who == Who::world) return fmt::format("no entity runs this code, so say whose: `NAME.{}`", name);
        return fmt::format("other entities have this var, but '{}' does not; add it to its `vars`", scope.plan->name);
    }
    const auto is_its_metric = [&](const model::Metric& metric) { return metric.name.text == name; };
    if (std::ranges::any_of(at.compilation.scenario.metrics, is_its_metric))
        return "that is a metric, which code cannot read; to share its expression, put that under `define`";
    return name == "state" ? "to test a machine, write `in_state(STATE)`" : "";
}

Reference not_found(Lowering& at, const syntax::Name& name) {
    if (at.scope.plan->lenient && at.scope.role.who != Who::nobody) {
        if (const auto* tables = find_in(at.compilation.tables_with_var, name.text)) {
            const Variable& first = at.compilation.plans[tables->front()].vars.at(name.text);
            const auto agrees = [&](Id table) {
                return at.compilation.plans[table].vars.at(name.text).type == first.type;
            };
            if (std::ranges::all_of(*tables, agrees)) return refer_to_variable(first, name);
            return refer_to_value(at.unknown(), name.span);
        }
        if (name.text == "sender" || name.text == "listener")
            return refer_to_value(at.unknown(Kind::entity), name.span);
    }
    std::string message = fmt::format("unknown name '{}'", name.text);
    if (at.scope.role.who == Who::nobody)
        message = fmt::format("'{}' is not a param, and only params can be used here", name.text);
    const std::string hint = where_it_might_be(at, name.text);
    return unknown_var(at, name, message, hint.empty() ? visible_names(at) : std::vector<std::string>{}, hint);
}

}  // namespace

Reference refer_to_value(const Value& value, Span span) {
    Reference reference{.span = span, .value = value, .type = value.type};
    if (value.type.kind != Kind::unknown)
        reference.refusal = "only a var, a field or a `world` variable can be assigned";
    return reference;
}

Reference refer_to_variable(const Variable& variable, const syntax::Name& name) {
    Reference reference{.form = Reference::Form::stored,
                        .span = name.span,
                        .name = name.text,
                        .own = true,
                        .type = variable.type,
                        .per = variable.per,
                        .words = variable.words,
                        .variable = &variable};
    if (variable.read_only) reference.refusal = fmt::format("'{}' can only be read", name.text);
    return reference;
}

Reference unknown_name(Lowering& at, const syntax::Name& name, std::string message,
                       const std::vector<std::string>& known, std::string hint) {
    if (hint.empty()) hint = did_you_mean(name.text, known);
    if (hint.empty() && at.scope.creating)
        hint = fmt::format("a value is an expression; for text, write {{text: {}}}", name.text);
    return refer_to_value(at.error(name.span, std::move(message), hint), name.span);
}

Reference unknown_var(Lowering& at, const syntax::Name& name, std::string message,
                      const std::vector<std::string>& known, std::string hint) {
    const Plan& plan = *at.scope.plan;
    if (plan.lenient && at.scope.role.who != Who::nobody && did_you_mean(name.text, known).empty()) {
        at.compilation.diagnostics->warning(name.span, std::move(message),
                                            "nothing uses this code, so it may be meant for another scenario");
    } else if (!lacks_its_prefab(at.compilation, plan)) {
        return unknown_name(at, name, std::move(message), known, std::move(hint));
    }
    return refer_to_value(at.unknown(), name.span);
}

bool lacks_its_prefab(const Compilation& compilation, const Plan& plan) {
    return plan.blueprint != nullptr && plan.blueprint->prefab &&
           !compilation.prefabs.contains(plan.blueprint->prefab.text);
}

Reference refer_to_name(Lowering& at, const syntax::Name& name) {
    Compilation& compilation = at.compilation;
    if (auto own = own_name(at, name)) return *std::move(own);
    const bool is_entity = at.scope.role.who == Who::entity;
    const std::string_view shorthand = is_entity ? component_of_shorthand(name.text) : "";
    if (at.is_builtin()) {
        if (!shorthand.empty()) return own_member(at, std::string(shorthand), name);
        return *builtin_name(at, name);
    }

    if (const Id* param = find_in(compilation.params, name.text)) {
        Reference reference = fixed(param_value(at, *param), name, "a param");
        reference.refusal_hint = "params are constants; use a var or a `world` variable";
        return reference;
    }
    if (auto builtin = builtin_name(at, name)) return *std::move(builtin);
    if (auto entity = at.scope.role.who == Who::nobody ? std::nullopt : entity_name(at, name))
        return *std::move(entity);
    if (!shorthand.empty()) return own_member(at, std::string(shorthand), name);
    if (const auto* function = find_in(compilation.functions, name.text); function != nullptr && (*function)->value) {
        return fixed(lower_call(at, Expr{.kind = Expr::Kind::call, .span = name.span, .name = name}), name,
                     "a `define`");
    }
    if (const Id* table = find_in(compilation.tables, name.text)) {
        return {.form = Reference::Form::table, .span = name.span, .name = name.text, .per = *table};
    }
    if (is_entity && (compilation.components.contains(name.text) || compilation.tables_with_part.contains(name.text))) {
        return {.form = Reference::Form::component, .span = name.span, .name = name.text, .own = true};
    }
    return not_found(at, name);
}

}  // namespace cbp::compile
