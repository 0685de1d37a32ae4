// What an open program holds ready for the outside, and the code that calls out to its host.
#pragma once

#include "compile/lower/lowering.hpp"

namespace cbp::compile {

// What a `spawn` or an `add` gives its new entity or component.
struct Settings {
    std::string key;
    std::vector<Compilation::Given> given;
    std::vector<Value> values;

    void add(Lowering& at, const syntax::Name& name, const Variable& variable, const Expr& expr);
    // A fragment cannot add makers to a running program, so it uses one that takes any of the variables, each after a
    // flag that says whether it is given.
    void widen(Lowering& at, const std::vector<const Variable*>& all);
};

std::vector<const Variable*> initial_variables(const Plan& plan);
std::vector<const Variable*> initial_variables(const PartPlan& part);

// requests.cpp
// The change that gives an entity the part that `label` means, or takes it away.
Id addition_for(Lowering& at, const std::string& label, const Settings& settings);
Id removal_for(Lowering& at, const std::string& label);
// Empty if the outside may give that dialogue to an entity of this shape.
std::string why_cannot_speak(const Compilation& compilation, const Plan& plan, const std::string& dialogue);
const PartPlan& part_to_add(const Plan& plan, const std::string& label);

// Makes every kind, binding, maker and change that a fragment could ask for.
void declare_outside(Compilation& compilation);

// Its place in Options::hosted, or no_id if the stand-in runs.
Id hosted_id(const Compilation& compilation, const std::string& name);
// `call` is a site of kind `host`.
Value lower_host_value(Lowering& at, Site call, const std::vector<Value>& arguments, Type result);
// The values of the last locals.
std::vector<Value> last_locals(const Lowering& at, std::size_t count);

}  // namespace cbp::compile
