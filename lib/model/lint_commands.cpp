#include <fmt/core.h>

#include <map>
#include <set>
#include <unordered_set>

#include "model/lint.hpp"

namespace cbp::model {
namespace {

// Who sends and who handles each command.
class Traffic {
public:
    explicit Traffic(const Scenario& scenario) {
        sent_.insert(scenario.sent_by_tests.begin(), scenario.sent_by_tests.end());
        for (const Function& function : scenario.functions) visit(function.body);
        for (const Component& component : scenario.components) visit(component);
        for (const Machine& machine : scenario.machines) {
            for (const State& state : machine.states) visit(state);
        }
        for (const Dialogue& dialogue : scenario.dialogues) {
            for (const Step& step : dialogue.steps) visit(step.body);
            for (const Node& node : dialogue.nodes) {
                visit(node.body);
                for (const Reply& reply : node.replies) visit(reply.body);
            }
        }
        for (const Prefab& prefab : scenario.prefabs) visit(prefab.blueprint);
        for (const Entity& entity : scenario.entities) visit(entity.blueprint);
        for (const Scene& scene : scenario.scenes) visit(scene);
        for (const InputStep& step : scenario.input) visit(step.body);
        for (const Explore::Move& move : scenario.explore.moves) visit(move.body);
    }

    void warn(Diagnostics& diagnostics) const {
        const std::vector<std::string> names(sent_.begin(), sent_.end());
        for (const auto& [command, span] : handled_) {
            if (sent_.contains(command) || diagnostics.is_full(Severity::warning)) continue;
            std::string hint = did_you_mean(command, names);
            diagnostics.warning(span, fmt::format("nothing sends the command '{}'", command),
                                hint.empty() ? "send it somewhere, or remove what handles it" : std::move(hint));
        }
    }

private:
    void handle(const std::vector<Name>& commands) {
        for (const Name& command : commands) handled_.emplace(command.text, command.span);
    }

    void visit(const Block& block) {
        for (const syntax::Statement& statement : block) {
            if (statement.kind == syntax::Statement::Kind::send) sent_.insert(statement.name.text);
            for (const syntax::Setting& setting : statement.settings) {
                // As in `add Collider(touch = Heard)`.
                if (setting.field.text == "touch" || setting.field.text == "leave")
                    sent_.insert(setting.value->name.text);
            }
            visit(statement.body);
            visit(statement.otherwise);
            for (const syntax::Case& one : statement.cases) visit(one.body);
        }
    }

    void visit(const Component& component) {
        if (component.builtin == Builtin::collider) sent_.insert({"Touch", "Leave"});
        if (component.builtin == Builtin::dialogue_controller) sent_.insert({"TalkStart", "TalkEnd"});
        visit(component.update);
        for (const Component::Command& command : component.commands) visit(command.body);
    }

    void visit(const State& state) {
        for (const Block* block : {&state.enter, &state.update, &state.exit}) visit(*block);
        for (const auto* list : {&state.interrupts, &state.transitions}) {
            for (const Transition& transition : *list) {
                handle(transition.on);
                visit(transition.body);
            }
        }
    }

    void visit(const Blueprint& blueprint) {
        for (const Attachment& attachment : blueprint.components) {
            if (attachment.touch) sent_.insert(attachment.touch.text);
            if (attachment.leave) sent_.insert(attachment.leave.text);
            for (const auto* bindings : {&attachment.press, &attachment.hold, &attachment.release}) {
                for (const KeyBinding& binding : *bindings) sent_.insert(binding.send.name.text);
            }
        }
        for (const auto& block : blueprint.init) {
            if (visited_.insert(block.get()).second) visit(*block);
        }
        for (const auto& reaction : blueprint.reactions) {
            if (!visited_.insert(reaction.get()).second) continue;
            handle(reaction->on);
            visit(reaction->body);
        }
    }

    void visit(const Scene& scene) {
        for (const Entity& entity : scene.entities) visit(entity.blueprint);
        for (const Block* block : {&scene.init, &scene.update, &scene.exit}) visit(*block);
        for (const Scene::Key& key : scene.keys) visit(key.body);
    }

    std::set<std::string> sent_;
    std::map<std::string, Span> handled_;
    std::unordered_set<const void*> visited_;  // inherited code
};

}  // namespace

void lint_commands(const Scenario& scenario, Diagnostics& diagnostics) { Traffic(scenario).warn(diagnostics); }

}  // namespace cbp::model
