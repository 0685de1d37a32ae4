// Expressions and statements that come from outside, compiled against the layout of an open program.
#pragma once

#include <map>

#include "compile/compile.hpp"
#include "syntax/snippet.hpp"

namespace cbp::compile {

// A constant that depends on the run: a text that the scenario does not have, or an entity with a number.
struct LateConstant {
    program::Id constant = 0;
    program::Kind kind = program::Kind::text;
    std::string name;
};

// The shared program is never touched. A fragment has a copy of it, whose only block is its own, and which fits the
// same state.
struct Fragment {
    enum class Form { expression, statement };

    program::Program program;
    program::Id block = program::no_id;  // an expression's answers its value
    std::vector<LateConstant> late;
    std::map<Span, std::string> spawned;  // where it names spawned entities, which a scenario's own code cannot do
};

// An entity of `table` runs it alone, or the world does.
std::optional<Fragment> compile_fragment(const Compilation& opened, Fragment::Form form, const syntax::Snippet& code,
                                         program::Id table, Diagnostics& diagnostics);

}  // namespace cbp::compile
