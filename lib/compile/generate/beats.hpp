// What the beats of a dialogue's graph and those of its steps are both made with.
#pragma once

#include "compile/lower/lowering.hpp"

namespace cbp::compile {

constexpr double end_of_talk = -1;

program::Beat make_beat(Compilation& compilation, const Plan& plan, const model::Dialogue& dialogue,
                        program::Beat::Kind kind, const std::string& node, Span span,
                        const std::function<void(Lowering&)>& build);
void answer(Lowering& at, const std::vector<Operand>& numbers);
// Says it under that id, and answers how long it lasts.
void say(Lowering& at, const model::Line& line, const std::string& id);

// steps.cpp
program::Script script_of_steps(Compilation& compilation, const Plan& plan, const model::Dialogue& dialogue);

}  // namespace cbp::compile
