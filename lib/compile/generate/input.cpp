#include <fmt/format.h>

#include <charconv>

#include "base/limits.hpp"
#include "compile/generate/generate.hpp"

namespace cbp::compile {
namespace {

Id block(Compilation& compilation, const std::function<void(Lowering&)>& build) {
    Lowering at = Lowering::of_world(compilation, Role::world());
    build(at);
    return at.finish("input");
}

void answer(Lowering& at, const std::vector<Value>& values) { at.emit({.kind = Site::Kind::answer}, values); }

Value ticks_of(Lowering& at, const ExprPtr& time, std::string_view what, double by_default) {
    if (!time) return {Kind::number, {at.number(by_default)}};
    const Temporarily anchor(at.anchor, time->span);
    return {Kind::number, {at.ticks_in(lower_number(at, *time, what))}};
}

std::vector<Id> keys_named(Compilation& compilation, const std::vector<syntax::Name>& names) {
    std::vector<Id> keys;
    keys.reserve(names.size());
    for (const syntax::Name& name : names) keys.push_back(compilation.key(name.text));
    return keys;
}

// Those of the declarations that make an entity of this name, or else that of the prefab whose spawns do.
std::set<Id> tables_of(Compilation& compilation, const syntax::Name& actor) {
    const std::string base = actor.text.substr(0, actor.text.find('#'));
    std::size_t number = 0;
    if (base != actor.text)
        std::from_chars(&actor.text[base.size() + 1], actor.text.data() + actor.text.size(), number);
    std::set<Id> tables;
    if (const Id* name = find_in(compilation.name_ids, base)) {
        for (const Id id : compilation.names[*name].declarations) {
            const Declaration& one = compilation.declarations[id];
            if (one.entity->count ? number >= 1 && number <= one.count : base == actor.text) tables.insert(one.table);
        }
    }
    if (const Plan* spawned = compilation.spawned_plan(base); tables.empty() && number != 0 && spawned != nullptr)
        tables.insert(spawned->table);
    if (tables.empty()) {
        compilation.error(actor.span, fmt::format("there is no entity '{}'", actor.text),
                          did_you_mean(base, keys_of(compilation.name_ids)));
    }
    return tables;
}

std::vector<Id> actor_bodies(Compilation& compilation, const model::InputStep& step) {
    std::vector<Id> bodies;
    for (const Id table : tables_of(compilation, step.actor)) {
        Lowering at = Lowering::from_outside(compilation, table);
        lower_unit(at, step.body);
        if (const Id body = at.finish("input"); body != no_id) bodies.push_back(body);
    }
    return bodies;
}

program::InputStep generate_step(Compilation& compilation, const model::InputStep& step) {
    program::InputStep result{step.span, static_cast<Id>(compilation.program.checks.size())};
    compilation.program.checks.push_back({step.span, "the input step"});
    result.schedule = block(compilation, [&](Lowering& at) {
        if (!step.at && !step.wait && !step.by) return;
        answer(at, {ticks_of(at, step.at, "`at`", 0), ticks_of(at, step.wait, "`wait`", 0),
                    ticks_of(at, step.by, "`by`", limits::ticks)});
    });
    result.when = block(compilation, [&](Lowering& at) {
        if (step.when) lower_when(at, step.when.get(), [&] { answer(at, {at.unknown(Kind::number)}); });
    });
    result.has_when = step.when != nullptr;
    result.before = block(compilation, [&](Lowering& at) {
        if (step.check) {
            const Temporarily role(at.scope.role, Role::observer("`check`"));
            const auto check = static_cast<Id>(at.program().checks.size());
            at.program().checks.push_back({step.span, "`check: " + syntax::to_text(*step.check) + "`"});
            at.when(at.negation(lower_condition(at, *step.check, "`check`")),
                    [&] { fail_check(at, check, step.check.get(), {at.text("it was false")}); });
        }
        if (step.hold_for) answer(at, {ticks_of(at, step.hold_for, "`for`", 0)});
    });
    result.releases = keys_named(compilation, step.releases);
    result.holds = keys_named(compilation, step.holds);
    result.presses = keys_named(compilation, step.presses);
    result.actor = step.actor.text;
    if (step.actor && compilation.options.open) result.actor_bodies = actor_bodies(compilation, step);
    if (!step.actor) result.body = block(compilation, [&](Lowering& at) { lower_unit(at, step.body); });
    result.talk = block(compilation, [&](Lowering& at) {
        if (step.talk) answer(at, {lower_as(at, *step.talk, Kind::entity, "whoever is talked to")});
    });
    result.choose = step.choose.text;
    return result;
}

}  // namespace

void generate_input(Compilation& compilation) {
    for (const model::InputStep& step : compilation.scenario.input) {
        program::InputStep compiled = generate_step(compilation, step);
        compilation.program.input.push_back(std::move(compiled));
    }
}

}  // namespace cbp::compile
