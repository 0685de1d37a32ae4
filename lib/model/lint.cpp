#include "model/lint.hpp"

#include "model/document.hpp"

namespace cbp::model {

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
