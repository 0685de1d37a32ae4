// Decides which tables there are, and what columns they have.
#pragma once

#include "compile/compilation.hpp"
#include "compile/plan/types.hpp"

namespace cbp::compile {

// world_layout.cpp: the world's table, and what needs no shape: names, commands, tables, grids, machines.
void plan_world(Compilation& compilation);
void plan_world_variables(Compilation& compilation, InitialTypes& types);

// shapes.cpp
void plan_shapes(Compilation& compilation, InitialTypes& types);

// columns.cpp
// Finds the parts that the plan's code can add and the dialogues that it can speak, and gives everything its columns.
void lay_out(Compilation& compilation, InitialTypes& types, Plan& plan, bool needs_transform);
// A variable with columns of its own.
Variable lay_out_variable(Compilation& compilation, Id table, const std::string& slot, const model::Variable& declared,
                          Type type, Guard guard = {});

// machine_layout.cpp
MachinePlan lay_out_machine(Compilation& compilation, Id table, Id machine, const std::string& prefix, Operand now);

// Reports a name that would hide a param, an entity or the like.
void check_not_hiding(Compilation& compilation, const syntax::Name& name, std::string_view what);

}  // namespace cbp::compile
