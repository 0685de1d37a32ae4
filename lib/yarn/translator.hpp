// Turns Yarn's expressions and words into those of the scenario language. Any of these may throw a Mistake.
#pragma once

#include "base/diagnostics.hpp"
#include "yarn/cursor.hpp"
#include "yarn/memory.hpp"

namespace cbp::yarn {

// Of all the smart variables and `when` headers that are copied to where they are read, in values and operators.
constexpr std::size_t copied_expressions = 500'000;

class Translator {
public:
    // Declares the script's variables.
    Translator(const Script& script, const Titles& titles, const model::Scenario& scenario, Memory& memory,
               Diagnostics& diagnostics);

    ExprPtr value(const Expr& expr);
    // As text.
    ExprPtr shown(const Expr& expr);
    static ExprPtr combine(const Code& code, Operator op, Type type, const ExprPtr& left, const ExprPtr& right);
    // These are null if they always hold.
    ExprPtr holds(const Condition& condition);
    ExprPtr is_open(const Node& node);

    // markup.cpp
    ExprPtr line(const Text& text);
    // commands.cpp
    ExprPtr command(const Text& text);
    // Empty if its name is not known before the run.
    syntax::Block send(const Text& command);

    const Script& script;
    const Titles& titles;
    const model::Scenario& scenario;
    Memory& memory;
    Diagnostics& diagnostics;

private:
    ExprPtr variable(const Name& name);
    ExprPtr call(const Expr& call);
    ExprPtr undefined(const Expr& call);
    ExprPtr ask_about_node(const Expr& call);
    ExprPtr has_content(const Code& code, const Title& title);
    template <class Build>
    ExprPtr copy_of(const std::string& name, Span span, const Build& build);

    std::map<std::string, const Expr*> smart_;
    std::vector<std::string> copying_;
    std::size_t copied_ = 0;
    std::size_t depth_ = 0;
};

}  // namespace cbp::yarn
