// How operators are spelt and how tightly they bind, for the parser and the printer.
#pragma once

#include <array>
#include <string_view>

#include "syntax/ast.hpp"

namespace cbp::syntax {

// Loosest first.
enum class Level { conditional, logical_or, logical_and, logical_not, comparison, sum, product, negation, postfix };

constexpr Level tighter(Level level) { return static_cast<Level>(static_cast<int>(level) + 1); }

struct BinaryOperator {
    Operator op;
    std::string_view sign;
    Level level;
};

inline constexpr std::array<BinaryOperator, 13> binary_operators{{
    {Operator::logical_or, "or", Level::logical_or},
    {Operator::logical_and, "and", Level::logical_and},
    {Operator::equal, "==", Level::comparison},
    {Operator::not_equal, "!=", Level::comparison},
    {Operator::less, "<", Level::comparison},
    {Operator::less_equal, "<=", Level::comparison},
    {Operator::greater, ">", Level::comparison},
    {Operator::greater_equal, ">=", Level::comparison},
    {Operator::add, "+", Level::sum},
    {Operator::subtract, "-", Level::sum},
    {Operator::multiply, "*", Level::product},
    {Operator::divide, "/", Level::product},
    {Operator::modulo, "%", Level::product},
}};

}  // namespace cbp::syntax
