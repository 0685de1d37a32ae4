// The type of an initial value. Layouts need it before any code can be compiled.
#pragma once

#include "compile/compilation.hpp"

namespace cbp::compile {

// It reports nothing: an expression with a mistake gets `unknown` or some other type here, and its error later.
class InitialTypes {
public:
    explicit InitialTypes(Compilation& compilation);

    // What bare names may mean, besides what they mean everywhere.
    struct Scope {
        const std::vector<model::Variable>* vars = nullptr;
        const model::Component* component = nullptr;
    };
    Type of(const model::Variable& variable, Scope scope);

private:
    Type of(const Expr& expr, Scope scope);
    Type work_out(const Expr& expr, Scope scope);
    Type of_name(const std::string& name, Scope scope);
    Type of_field(const Expr& expr, Scope scope);
    Type of_call(const Expr& expr, Scope scope);
    Type of_fold(const Expr& expr, Scope scope);
    Type of_variable(const std::vector<model::Variable>& variables, const std::string& name, Scope scope);

    Compilation& compilation_;
    Index<std::pair<const model::Variable*, const model::Blueprint*>> any_var_;
    Index<const model::Component*> part_types_;  // by name or id
    std::map<std::pair<const model::Variable*, const void*>, Type> known_;
    std::vector<std::pair<std::string, Type>> locals_;
    std::size_t depth_ = 0;
};

// `position` is short for `Transform.position`, and so on. Empty for any other name.
std::string_view component_of_shorthand(std::string_view name);

}  // namespace cbp::compile
