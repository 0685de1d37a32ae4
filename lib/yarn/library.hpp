// The functions that Yarn comes with, and those that the scenario gives it.
#pragma once

#include <string_view>

#include "model/scenario.hpp"
#include "yarn/ast.hpp"

namespace cbp::yarn {

struct Builtin {
    std::string_view name;
    std::size_t arity;
    Type takes;  // unknown: anything
    Type gives;
    // In the scenario language, of `_a` and `_b`. Those that ask about a node have none.
    std::string_view formula;
};

const Builtin* find_builtin(std::string_view name);
std::vector<std::string> builtin_names();
const model::Function* find_function(const model::Scenario& scenario, std::string_view name);

// Unknown for what Yarn has no type for.
Type type_named(std::string_view name);
// As far as its form tells. The compiler knows the rest.
Type evident_type(const syntax::Expr& expr);

// The formula that gives a number's plural or ordinal class ('one', 'few', ...). Empty for a language not known here.
std::string_view plural_rule(std::string_view language, bool ordinal);

}  // namespace cbp::yarn
