// Writes expressions and statements of the scenario language, all blamed on one place in the Yarn.
#pragma once

#include <string_view>
#include <vector>

#include "syntax/ast.hpp"

namespace cbp::yarn {

using syntax::ExprPtr;

struct Code {
    Span span;

    ExprPtr number(double value) const;
    ExprPtr boolean(bool value) const;
    ExprPtr text(std::string words) const;
    ExprPtr name(std::string word) const;
    ExprPtr field(ExprPtr owner, std::string word) const;
    ExprPtr world(std::string variable) const { return field(name("world"), std::move(variable)); }
    ExprPtr call(std::string function, std::vector<ExprPtr> arguments) const;
    ExprPtr apply(syntax::Operator op, std::vector<ExprPtr> operands) const;
    ExprPtr choose(ExprPtr condition, ExprPtr yes, ExprPtr no) const;
    ExprPtr format(std::vector<ExprPtr> parts) const;
    // Null, like an absent condition, always holds.
    ExprPtr both(const ExprPtr& a, const ExprPtr& b) const;
    // At least one, joined as a balanced tree, so that many are not too deep.
    ExprPtr join(syntax::Operator op, std::vector<ExprPtr> operands) const;
    // `result` reads the value, worked out once, by that name.
    ExprPtr let(std::string word, ExprPtr value, ExprPtr result) const;
    // Stops the run; the stand-in gives it a type.
    ExprPtr fail(std::vector<ExprPtr> message, ExprPtr stand_in) const;
    // `source` calls its arguments `_a` and `_b`.
    ExprPtr formula(std::string_view source, const std::vector<ExprPtr>& arguments) const;

    syntax::Statement let(std::string word, ExprPtr value) const;
    syntax::Statement set(std::string variable, ExprPtr value) const;
};

}  // namespace cbp::yarn
