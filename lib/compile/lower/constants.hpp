// Values that are known before the run: params, the cells of tables, and what is made of them.
#pragma once

#include "compile/lower/lowering.hpp"

namespace cbp::compile {

// Works out the rate, every param and every cell, and reports what is wrong with them.
void settle_constants(Compilation& compilation);

// These are constants, unless they depend on a param that differs between worlds.
Value param_value(Lowering& at, Id param);
Value cell_value(Lowering& at, Id table, std::size_t row, std::size_t column);
Operand lower_setting(Lowering& at, const Expr& expr, std::string_view what);
double rate_of(Lowering& at, Span span);

// These give 0 after an error.
double constant_number(Compilation& compilation, const Expr& expr, std::string_view what);
std::uint64_t constant_count(Compilation& compilation, const Expr& expr, std::string_view what, std::uint64_t most);

// The value, if it is the same for every entity of a world from start to end. It reports nothing.
std::optional<Value> unchanging_value(Compilation& compilation, const Expr& expr);

}  // namespace cbp::compile
