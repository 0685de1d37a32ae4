// The statements that ask for something later: send, push, spawn, add, remove and destroy.
#include <fmt/format.h>

#include "base/limits.hpp"
#include "compile/lower/outside.hpp"
#include "compile/lower/reference.hpp"
#include "compile/plan/initial_values.hpp"
#include "compile/plan/types.hpp"
#include "model/builtins.hpp"

namespace cbp::compile {
namespace {

bool needs_entity(Lowering& at, const Statement& statement, std::string_view verb, std::string hint) {
    if (at.scope.role.who == Role::Who::entity) return true;
    at.error(statement.span, fmt::format("`{}` acts on the entity that runs it, and none runs this code", verb),
             std::move(hint));
    return false;
}

// Null if it cannot be sent.
const Id* command_to_send(Lowering& at, const syntax::Name& name) {
    Compilation& compilation = at.compilation;
    if (compilation.survey.handled.contains(name.text)) return &compilation.commands.at(name.text);
    if (at.is_builtin()) return nullptr;
    const std::vector<std::string> handled(compilation.survey.handled.begin(), compilation.survey.handled.end());
    const std::string guess = did_you_mean(name.text, handled);
    unknown_name(
        at, name, fmt::format("nothing handles the command '{}'", name.text), handled,
        guess.empty() ? fmt::format("give an entity a reaction or a transition with `on: {}`", name.text) : guess);
    return nullptr;
}

std::vector<Value> command_arguments(Lowering& at, const Statement& send) {
    const std::vector<model::Command>& declared = at.compilation.scenario.commands;
    const Id* id = find_in(at.compilation.commands, send.name.text);
    if (id != nullptr && *id < declared.size())
        return lower_arguments(at, send.arguments, declared[*id].arguments, send.name.text, send.span);
    for (const ExprPtr& argument : send.arguments) lower(at, *argument);
    if (id != nullptr && !send.arguments.empty()) {
        at.error(send.span, fmt::format("'{}' takes no arguments", send.name.text),
                 fmt::format("declare them: `commands: {{{}: {{amount: number}}}}`", send.name.text));
    }
    return {};
}

std::vector<const PartPlan*> own_parts(Lowering& at, const syntax::Name& name) {
    const Plan& plan = *at.scope.plan;
    std::vector<const PartPlan*> parts = plan.parts_named(name.text);
    if (!parts.empty() || (plan.lenient && (at.compilation.components.contains(name.text) ||
                                            at.compilation.tables_with_part.contains(name.text)))) {
        return parts;
    }
    std::vector<std::string> known = keys_of(at.compilation.components);
    for (const PartPlan& part : plan.parts) known.push_back(part.name());
    if (at.compilation.components.contains(name.text)) {
        at.error(name.span, fmt::format("'{}' never has a {}", plan.name, name.text),
                 fmt::format("list `{}: {{}}` under its `components`", name.text));
    } else {
        unknown_var(at, name, fmt::format("unknown component '{}'", name.text), known);
    }
    return parts;
}

const Variable* spawn_target(Lowering& at, const Plan& plan, const syntax::Setting& setting) {
    const std::string& name = setting.field.text;
    const Variable* variable = setting.component ? nullptr : find_in(plan.vars, name);
    const std::string component =
        setting.component ? setting.component.text : std::string(component_of_shorthand(name));
    for (const PartPlan& part : plan.parts) {
        if (variable == nullptr && !component.empty() && part.starts_present && part.answers_to(component))
            variable = find_in(part.fields, name);
    }
    if (variable != nullptr && !variable->read_only) return variable;

    std::vector<std::string> known = keys_of(plan.vars);
    known.insert(known.end(), {"position", "velocity"});
    std::string hint = name == "velocity" ? "list `Movement: {}` under its `components`" : did_you_mean(name, known);
    for (const PartPlan& part : plan.parts) {
        if (!setting.component && part.fields.contains(name))
            hint = fmt::format("did you mean '{}.{}'?", part.name(), name);
    }
    at.error(setting.field.span, fmt::format("'{}' has no '{}' to set", plan.name, name), hint);
    return nullptr;
}

Id change_for(Lowering& at, const std::string& key, const std::string& label, const PartPlan* added,
              const std::vector<Compilation::Given>& given) {
    Compilation& compilation = at.compilation;
    const Id table = at.scope.plan->table;
    const auto [found, is_new] = compilation.change_ids.try_emplace(fmt::format("{} {}", table, key),
                                                                    static_cast<Id>(at.program().changes.size()));
    if (!is_new) return found->second;
    program::Change change{key, table, compilation.text(label)};
    if (added != nullptr) change.parts.push_back(added->index);
    for (const PartPlan* part : at.scope.plan->parts_named(label)) {
        if (part != added) change.parts.push_back(part->index);
    }
    for (const Compilation::Given& one : given) change.given.push_back(one.type);
    at.program().changes.push_back(std::move(change));
    if (added != nullptr) compilation.pending_additions.push_back({found->second, added, given});
    return found->second;
}

void emit_addition(Lowering& at, Span span, const std::string& label, Settings settings) {
    if (at.compilation.fragment != nullptr) settings.widen(at, initial_variables(part_to_add(*at.scope.plan, label)));
    at.emit({.kind = Site::Kind::add, .span = span, .id = addition_for(at, label, settings)}, settings.values);
}

void check_can_speak(Lowering& at, const Expr& value) {
    const std::string name = dialogue_named_by(value);
    if (name.empty() || (value.kind == Expr::Kind::name && !at.compilation.dialogues.contains(name))) return;
    const std::string objection = why_cannot_speak(at.compilation, *at.scope.plan, name);
    if (!objection.empty()) at.error(value.span, objection);
}

void lower_add(Lowering& at, const Statement& add) {
    Compilation& compilation = at.compilation;
    const auto* found = find_in(compilation.components, add.name.text);
    if (found == nullptr && at.scope.outside && model::builtin_info(add.name.text).builtin != model::Builtin::none) {
        at.error(
            add.name.span, fmt::format("a {} can be added only in a scenario that mentions one", add.name.text),
            fmt::format("it is enough to declare `prefabs: {{spare: {{components: {{{}: {{}}}}}}}}`", add.name.text));
        return;
    }
    if (found == nullptr) {
        unknown_name(at, add.name, fmt::format("unknown component '{}'", add.name.text),
                     keys_of(compilation.components));
        return;
    }
    const model::Component& type = **found;
    const model::Attachment attachment = attachment_of(compilation, type, add);
    const std::string& label = attachment.id ? attachment.id.text : type.name.text;
    if (at.scope.plan->parts_named(label).empty()) {
        if (!at.scope.outside) return;
        at.error(add.span, fmt::format("'{}' cannot be given '{}' from outside", at.scope.plan->name, label),
                 attachment.id                             ? "an id must be one that the scenario gives it"
                 : type.builtin == model::Builtin::speaker ? "a Speaker needs an entity that always has a position"
                                                           : "the component's code must fit the entity's vars");
        return;
    }
    const PartPlan& part = part_to_add(*at.scope.plan, label);
    if (part.type != &type) {
        at.error(attachment.id.span, fmt::format("'{}' is already the id of a {}", label, part.type->name.text));
        return;
    }

    Settings settings;
    for (const syntax::Setting& setting : add.settings) {
        if (is_structural(type, setting.field.text)) continue;
        if (at.scope.outside && type.builtin == model::Builtin::speaker && setting.field.text == "dialogue")
            check_can_speak(at, *setting.value);
        const Variable* field = setting.component ? nullptr : find_in(part.fields, setting.field.text);
        if (field != nullptr && !field->read_only) {
            settings.add(at, setting.field, *field, *setting.value);
        } else {
            at.error(setting.field.span, fmt::format("{} has no field '{}' to set", type.name.text, setting.field.text),
                     did_you_mean(setting.field.text, keys_of(part.fields)));
        }
    }
    for (const model::Variable& value : attached_values(compilation, type, attachment)) {
        settings.add(at, value.name, part.fields.at(value.name.text), *value.value);
    }
    if (needs_place(type) && at.scope.plan->first_part(model::Builtin::transform)->spare)
        emit_addition(at, add.span, "Transform", {});
    emit_addition(at, add.span, label, std::move(settings));
}

}  // namespace

void Settings::add(Lowering& at, const syntax::Name& name, const Variable& variable, const Expr& expr) {
    if (std::ranges::find(given, &variable, &Compilation::Given::variable) != given.end()) {
        at.error(name.span, fmt::format("'{}' is given twice", name.text));
    }
    const bool names_dialogue = name.text.ends_with("dialogue") && variable.type.kind == Kind::text &&
                                expr.kind == Expr::Kind::name && at.compilation.dialogues.contains(expr.name.text);
    values.push_back(names_dialogue ? at.text(expr.name.text)
                                    : lower_as(at, expr, variable.type, fmt::format("'{}'", name.text)));
    given.push_back({&variable, variable.type});
    key += (key.empty() ? "" : ",") + name.text;
}

const PartPlan& part_to_add(const Plan& plan, const std::string& label) {
    const std::vector<const PartPlan*> parts = plan.parts_named(label);
    const auto without_id = std::ranges::find_if(parts, [](const PartPlan* part) { return part->id.empty(); });
    return without_id != parts.end() ? **without_id : *parts.front();
}

Id addition_for(Lowering& at, const std::string& label, const Settings& settings) {
    return change_for(at, fmt::format("add {}({})", label, settings.key), label, &part_to_add(*at.scope.plan, label),
                      settings.given);
}

Id removal_for(Lowering& at, const std::string& label) { return change_for(at, "remove " + label, label, nullptr, {}); }

void lower_send(Lowering& at, const Statement& send) {
    const Id* command = command_to_send(at, send.name);
    const std::vector<Value> arguments = command_arguments(at, send);
    const bool to_itself = !send.target && !send.selector.kind;
    if (to_itself && !needs_entity(at, send, "send", "say who gets it, as in `send Open to door`")) return;

    Site site{.kind = Site::Kind::send,
              .alone = at.scope.role.alone,
              .span = send.span,
              .id = command != nullptr ? *command : 0};
    if (to_itself && !send.value && !at.scope.role.alone) {
        site.kind = Site::Kind::send_own;
        site.detail = at.compilation.fault(
            at.visible(send.span),
            fmt::format(
                "a command loop: '{}' is sent again and again, past the limit of {} commands to itself in one tick",
                send.name.text, limits::own_sends));
        if (command != nullptr) at.emit(site, arguments);
        return;
    }
    std::vector<Value> values{send.target ? lower_as(at, *send.target, Kind::entity, "whoever is sent a command")
                                          : at.self()};
    if (send.value) {
        site.kind = Site::Kind::send_later;
        const Operand ticks =
            at.arithmetic(Op::max, at.ticks_in(lower_number(at, *send.value, "the time after `after`")), at.number(1));
        values.push_back({Kind::number, {at.arithmetic(Op::add, at.world_word(at.program().world.played), ticks)}});
    }
    values.insert(values.end(), arguments.begin(), arguments.end());
    const auto send_to = [&](const Value& target) {
        values[0] = target;
        if (command != nullptr) at.emit(site, values);
    };
    if (send.selector.kind)
        for_each_selected(at, send.selector, send_to);
    else
        send_to(values[0]);
}

void lower_push(Lowering& at, const Statement& push) {
    if (!needs_entity(at, push, "push", "send the entity a command, and let its reaction push")) return;
    const std::vector<const PartPlan*> parts = own_parts(at, push.component);
    const auto* named = find_in(at.compilation.components, push.component.text);
    if (parts.empty() && named == nullptr) return;
    const model::Component& type = parts.empty() ? **named : *parts[0]->type;
    const auto command =
        std::ranges::find_if(type.commands, [&](const auto& one) { return one.name.text == push.name.text; });
    if (command == type.commands.end()) {
        std::vector<std::string> known;
        known.reserve(type.commands.size());
        for (const auto& one : type.commands) known.push_back(one.name.text);
        const std::string guess = did_you_mean(push.name.text, known);
        at.error(push.name.span, fmt::format("{} has no command '{}'", type.name.text, push.name.text),
                 guess.empty() && !known.empty() ? fmt::format("it has {}", fmt::join(known, ", ")) : guess);
        return;
    }
    const std::string label = push.component.text + "." + push.name.text;
    const std::vector<Value> arguments = lower_arguments(at, push.arguments, command->arguments, label, push.span);
    Operand unserved = at.number(1);
    for (const PartPlan* part : parts) {
        const Operand present = at.holds(part->present);
        at.when(at.both(unserved, present), [&] {
            at.emit({.kind = Site::Kind::push,
                     .span = push.span,
                     .text = at.compilation.text(label),
                     .id = part->mailbox,
                     .detail = static_cast<Id>(command - type.commands.begin())},
                    arguments);
        });
        unserved = at.both(unserved, at.negation(present));
    }
    at.when(unserved, [&] {
        at.emit(at.compilation.fault(push.span, push.component.text, Site::Kind::read_fault), {at.self().word()});
    });
}

Id spawn_maker(Compilation& compilation, const model::Prefab& prefab, const std::string& settings,
               std::vector<Compilation::Given> given) {
    const std::string& name = prefab.name.text;
    const std::string key = fmt::format("spawn {}({})", name, settings);
    const auto [found, is_new] =
        compilation.maker_ids.try_emplace(key, static_cast<Id>(compilation.program.makers.size()));
    if (!is_new) return found->second;
    const auto [counter, is_first] = compilation.counters.try_emplace(name);
    if (is_first) counter->second = compilation.add_slot(program::world_table, name + " (spawned)", Kind::number);
    program::Maker maker{
        key,  prefab.name.span, compilation.prefab_tables.at(name), compilation.text(name), compilation.text(name), 1,
        true, counter->second};
    if (const Id* group = find_in(compilation.name_ids, name)) {
        for (const Id id : compilation.names[*group].declarations) {
            const Declaration& declaration = compilation.declarations[id];
            if (declaration.entity->count) maker.declared = std::max(maker.declared, declaration.count);
        }
    }
    for (const Compilation::Given& one : given) maker.given.push_back(one.type);
    compilation.program.makers.push_back(std::move(maker));
    compilation.pending_makers.push_back({found->second, &prefab.blueprint, std::move(given)});
    return found->second;
}

void lower_spawn(Lowering& at, const Statement& spawn) {
    Compilation& compilation = at.compilation;
    const Id* prefab = find_in(compilation.prefabs, spawn.name.text);
    if (prefab == nullptr) {
        unknown_name(at, spawn.name, fmt::format("unknown prefab '{}'", spawn.name.text), keys_of(compilation.prefabs));
        return;
    }
    if (compilation.spawned_plan(spawn.name.text) == nullptr) {
        at.error(spawn.name.span, fmt::format("'{}' cannot be spawned from outside", spawn.name.text),
                 "it is only a base for other prefabs, or its code needs what its entities add to it");
        return;
    }
    const Plan& plan = *compilation.spawned_plan(spawn.name.text);
    Settings settings;
    for (const syntax::Setting& setting : spawn.settings) {
        const Variable* variable = spawn_target(at, plan, setting);
        const syntax::Name name{
            setting.component ? setting.component.text + "." + setting.field.text : setting.field.text,
            setting.field.span};
        if (variable != nullptr)
            settings.add(at, name, *variable, *setting.value);
        else
            lower(at, *setting.value);
    }
    if (compilation.fragment != nullptr) settings.widen(at, initial_variables(plan));
    const Id maker = spawn_maker(compilation, compilation.scenario.prefabs[*prefab], settings.key, settings.given);
    at.emit({.kind = Site::Kind::spawn, .span = spawn.span, .id = maker}, settings.values);
}

void lower_change(Lowering& at, const Statement& change) {
    const bool adds = change.kind == Statement::Kind::add;
    if (!needs_entity(at, change, adds ? "add" : "remove", "send the entity a command, and let its reaction do it"))
        return;
    if (adds) return lower_add(at, change);
    // Removing what an entity never has is as harmless as removing it twice, provided that the name means something.
    const bool is_known = at.compilation.components.contains(change.name.text) ||
                          at.compilation.tables_with_part.contains(change.name.text);
    const std::vector<const PartPlan*> parts =
        is_known ? at.scope.plan->parts_named(change.name.text) : own_parts(at, change.name);
    if (parts.empty()) return;
    if (std::ranges::any_of(parts, [](const PartPlan* part) { return part->present.always(); })) {
        at.error(change.span, fmt::format("the Transform of '{}' can be removed only if its own code also does that",
                                          at.scope.plan->name));
        return;
    }
    at.emit({.kind = Site::Kind::remove, .span = change.span, .id = removal_for(at, change.name.text)});
}

void lower_destroy(Lowering& at, const Statement& destroy) {
    if (!destroy.target && !needs_entity(at, destroy, "destroy", "say which entity, as in `destroy door`")) return;
    const Value victim = destroy.target ? lower_as(at, *destroy.target, Kind::entity, "what is destroyed") : at.self();
    at.emit({.kind = Site::Kind::destroy, .span = destroy.span}, {victim});
    const Id halted = at.program().shapes[at.scope.plan->table].halted;
    if (halted == no_id) return;
    at.when(destroy.target ? at.compare(Op::same, victim.word(), at.self().word()) : at.number(1),
            [&] { at.set_small(halted, 1); });
}

}  // namespace cbp::compile
