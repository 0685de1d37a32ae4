// What a name, or a chain of dots and brackets, refers to.
#pragma once

#include "compile/lower/lowering.hpp"

namespace cbp::compile {

struct Reference {
    enum class Form {
        value,      // `value`; also after an error
        stored,     // in `words`
        field,      // `field` of the entity `value`
        component,  // `name` of the entity `value`, or an own one: a dot must follow
        table,      // the table `per`: a dot must follow
        world,      // a dot must follow
    };

    Form form = Form::value;
    Span span;
    std::string name;       // for messages
    std::string component;  // of another entity
    Value value;
    bool own = false;      // it is reached by a bare name or `self`, and so shows this step's changes
    bool by_name = false;  // `value` was written as a declared entity's name

    Type type;  // of one row
    Id per = no_id;
    Operand row;
    int axis = -1;
    std::vector<Operand> words;
    const Variable* variable = nullptr;
    Guard needs;  // it is a fault if this does not hold
    Id field = no_id;
    bool is_world = false;
    std::string refusal;  // why it cannot be assigned, if it cannot
    std::string refusal_hint;

    Type value_type() const { return axis >= 0 ? Kind::number : type; }
};

// names.cpp
Reference refer_to_name(Lowering& at, const syntax::Name& name);
Reference refer_to_variable(const Variable& variable, const syntax::Name& name);
Reference refer_to_value(const Value& value, Span span);
// Reports a name that means nothing here.
Reference unknown_name(Lowering& at, const syntax::Name& name, std::string message,
                       const std::vector<std::string>& known, std::string hint = {});
// Likewise for what may be a var. Code that nothing uses may be meant for entities of another scenario.
Reference unknown_var(Lowering& at, const syntax::Name& name, std::string message,
                      const std::vector<std::string>& known, std::string hint = {});
// Its prefab is unknown, as an error already says, so nobody knows what else it lacks.
bool lacks_its_prefab(const Compilation& compilation, const Plan& plan);

// members.cpp
Reference refer(Lowering& at, const Expr& expr);
Reference own_member(Lowering& at, const std::string& component, const syntax::Name& field);
Reference member_of(Lowering& at, Reference base, const syntax::Name& name);
// The shape of an entity that is certainly the one row of its table, or null.
const Plan* lone_plan(Lowering& at, const Value& entity);
// Where each entity keeps its position.
Id position_field(Compilation& compilation);
// The position of a vec, or of an entity.
Value position_of(Lowering& at, const Expr& expr);

// access.cpp
Value load(Lowering& at, const Reference& reference);
// `target op= value`
void store(Lowering& at, const Reference& target, syntax::Operator op, const Value& value, Span span);

}  // namespace cbp::compile
