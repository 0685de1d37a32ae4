// Makes the program's blocks: each of these puts the lowered code of one part of a scenario together.
#pragma once

#include "compile/lower/lowering.hpp"

namespace cbp::compile {

// entities.cpp: `init`, machines and reactions of one shape.
void generate_entity(Compilation& compilation, const Plan& plan);
// parts.cpp: its components, and step 6.
void generate_parts(Compilation& compilation, const Plan& plan);
void order_component_steps(Compilation& compilation);
// dialogues.cpp
void generate_dialogues(Compilation& compilation, const Plan& plan);
void generate_talkers(Compilation& compilation);
// makers.cpp
void declare_makers(Compilation& compilation);
// After all other code, which may ask for more makers.
void generate_initial_values(Compilation& compilation);
// Gives the variables their values, in order.
void initialise(Lowering& at, const std::vector<model::Variable>& declared, const Variables& variables);
// scenes.cpp
void generate_scenes(Compilation& compilation);
// input.cpp
void generate_input(Compilation& compilation);
// checks.cpp: step 9 and the end of the run. True if all that step 9 does is to look at the clock.
bool generate_checks(Compilation& compilation);
// Fails the check, with the values that made the condition what it was.
void fail_check(Lowering& at, Id check, const Expr* condition, const std::vector<Value>& reason);

}  // namespace cbp::compile
