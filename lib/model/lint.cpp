#include "model/lint.hpp"

#include "model/document.hpp"

namespace cbp::model {

Diagnostic never_taken(std::string_view noun, Span shadowed, Span winner) {
    return {Severity::warning,
            shadowed,
            "this " + std::string(noun) + " is never taken",
            "put it before the other, or give that one a 'when'",
            {{winner, "this one always comes first"}}};
}

void lint(const Scenario& scenario, Diagnostics& diagnostics) {
    for (const Machine& machine : scenario.machines) {
        lint_machine(machine, diagnostics);
        lint_timers(machine, scenario.rate, diagnostics);
    }
    for (const Dialogue& dialogue : scenario.dialogues) {
        if (dialogue.steps.empty()) lint_dialogue(dialogue, diagnostics);
    }
    lint_commands(scenario, diagnostics);
    lint_script(scenario, diagnostics);
}

}  // namespace cbp::model
