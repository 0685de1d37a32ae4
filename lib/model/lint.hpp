// The parts of `lint`.
#pragma once

#include "base/diagnostics.hpp"
#include "model/scenario.hpp"

namespace cbp::model {

void lint_machine(const Machine& machine, Diagnostics& diagnostics);
void lint_timers(const Machine& machine, const ExprPtr& rate, Diagnostics& diagnostics);
void lint_dialogue(const Dialogue& dialogue, Diagnostics& diagnostics);
void lint_commands(const Scenario& scenario, Diagnostics& diagnostics);
// Of `input`, `expect` and `metrics`. Unlike the rest, it is also for a test's scenario.
void lint_script(const Scenario& scenario, Diagnostics& diagnostics);

Diagnostic never_taken(std::string_view noun, Span shadowed, Span winner);

// For a condition, of which null stands for none.
inline bool always_holds(const ExprPtr& when) {
    return !when || (when->kind == syntax::Expr::Kind::boolean && when->number != 0);
}

}  // namespace cbp::model
