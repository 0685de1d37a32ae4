// The values that a study gives to params.
#pragma once

#include "study/runs.hpp"
#include "syntax/ast.hpp"

namespace cbp::study {

// Reads an expression from the command line. Null if it is none.
syntax::ExprPtr parse_value(const std::string& text, Sources& sources);

// The setting that gives a param the value of an expression from the scenario.
Setting setting_of(const std::string& name, const syntax::Expr& value);
Setting setting_of(const std::string& name, double number);
// The setting for text from the command line, given to a param that is a number.
Setting number_setting(const std::string& name, const std::string& text);

// Rounds away the error of a little arithmetic, so that 0.1 + 0.2 is 0.3.
double tidy(double number);
// How many steps fit from `low` to `high`, and the value after some of them.
double steps_within(double low, double high, double step);
double stepped(double low, double step, double steps);

}  // namespace cbp::study
