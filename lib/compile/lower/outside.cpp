#include "compile/lower/outside.hpp"

#include <fmt/format.h>

namespace cbp::compile {

void Settings::widen(Lowering& at, const std::vector<const Variable*>& all) {
    Settings wide{"*"};
    for (const Variable* variable : all) {
        const auto found = std::ranges::find(given, variable, &Compilation::Given::variable);
        wide.given.push_back({nullptr, Kind::boolean});
        wide.given.push_back({variable, variable->type});
        wide.values.push_back({Kind::boolean, {at.number(found != given.end() ? 1 : 0)}});
        wide.values.push_back(found != given.end() ? values[found - given.begin()] : at.unknown(variable->type));
    }
    *this = std::move(wide);
}

std::vector<const Variable*> initial_variables(const PartPlan& part) {
    std::vector<const Variable*> all;
    all.reserve(part.fields.size());
    for (const auto& [name, field] : part.fields) all.push_back(&field);
    return all;
}

std::vector<const Variable*> initial_variables(const Plan& plan) {
    std::vector<const Variable*> all;
    all.reserve(plan.vars.size());
    for (const auto& [name, var] : plan.vars) all.push_back(&var);
    for (const PartPlan& part : plan.parts) {
        if (part.starts_present) std::ranges::copy(initial_variables(part), std::back_inserter(all));
    }
    return all;
}

void declare_outside(Compilation& compilation) {
    for (const std::string& kind : compilation.survey.kinds) compilation.kind(kind);
    for (Id name = 0; name < compilation.names.size(); ++name) compilation.binding(name, 0);
    for (const model::Prefab& prefab : compilation.scenario.prefabs) {
        const Plan* plan = compilation.spawned_plan(prefab.name.text);
        if (plan == nullptr) continue;
        Lowering at = Lowering::of_entity(compilation, *plan);
        Settings any;
        any.widen(at, initial_variables(*plan));
        spawn_maker(compilation, prefab, any.key, any.given);
    }
    for (const Plan& plan : compilation.plans) {
        if (!plan.made) continue;
        Lowering at = Lowering::of_entity(compilation, plan);
        for (const PartPlan& part : plan.parts) {
            for (const std::string& label : {part.type->name.text, part.name()}) {
                Settings any;
                any.widen(at, initial_variables(part_to_add(plan, label)));
                addition_for(at, label, any);
                if (!part.present.always()) removal_for(at, label);
            }
        }
    }
}

std::string why_cannot_speak(const Compilation& compilation, const Plan& plan, const std::string& dialogue) {
    const auto* found = find_in(compilation.dialogues, dialogue);
    if (found == nullptr) return fmt::format("there is no dialogue '{}'", dialogue);
    if (plan.can_speak(*found)) return {};
    return fmt::format("'{}' cannot be given the dialogue '{}' from outside: {}", plan.name, dialogue,
                       compilation.extras.refused.contains({plan.blueprint, *found})
                           ? "its code does not fit the entity's vars"
                           : "the scenario is too large to have it ready for every entity");
}

Id hosted_id(const Compilation& compilation, const std::string& name) {
    const std::vector<std::string>& hosted = compilation.options.hosted;
    const auto found = std::ranges::find(hosted, name);
    return found == hosted.end() ? no_id : static_cast<Id>(found - hosted.begin());
}

std::vector<Value> last_locals(const Lowering& at, std::size_t count) {
    std::vector<Value> values;
    for (const Local& local : at.scope.locals.all().last(count)) values.push_back(local.value);
    return values;
}

Value lower_host_value(Lowering& at, Site call, const std::vector<Value>& arguments, Type result) {
    Instruction in{.op = Op::host, .site = at.site({.span = call.span, .types = {Kind::text}})};
    for (const Value& argument : arguments) {
        call.types.push_back(argument.type);
        for (const Operand word : argument.all()) in.inputs.push_back(at.to_word(word));
    }
    call.types.push_back(result);
    in.id = at.site(std::move(call));
    Value value{result};
    for (unsigned part = 0; part < result.width(); ++part) value.words[part] = in.outputs.emplace_back(at.new_word());
    at.add(std::move(in));
    return value;
}

}  // namespace cbp::compile
