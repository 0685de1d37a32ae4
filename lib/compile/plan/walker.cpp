#include "compile/plan/walker.hpp"

namespace cbp::compile {

using syntax::Expr;
using syntax::Statement;

// A long chain of functions is a loop here, not a deep stack.
void Walker::follow(const std::string& name) {
    const auto found = functions_.find(name);
    if (found == functions_.end() || !seen_.insert(found->second).second) return;
    waiting_.push_back(found->second);
    if (following_) return;
    following_ = true;
    while (!waiting_.empty()) {
        const model::Function& function = *waiting_.back();
        waiting_.pop_back();
        walk(function.value, function.body);
    }
    following_ = false;
}

void Walker::walk(const syntax::ExprPtr& expr) {
    if (!expr) return;
    on_expression(*expr);
    walk(expr->parts, expr->selector.within, expr->selector.where);
    if (expr->kind == Expr::Kind::name || expr->kind == Expr::Kind::call) follow(expr->name.text);
}

void Walker::walk(const Statement& statement) {
    on_statement(statement);
    walk(statement.target, statement.value, statement.arguments, statement.selector.within, statement.selector.where);
    for (const syntax::Setting& setting : statement.settings) walk(setting.value);
    walk(statement.body, statement.otherwise);
    for (const syntax::Case& one : statement.cases) walk(one.body);
    if (statement.kind == Statement::Kind::run || statement.kind == Statement::Kind::call) follow(statement.name.text);
}

void Walker::walk(const model::Variable& variable) { walk(variable.value, variable.row_values); }
void Walker::walk(const model::Transition& transition) { walk(transition.after, transition.when, transition.body); }
void Walker::walk(const model::Line& line) { walk(line.text, line.seconds); }

void Walker::walk(const model::State& state) {
    walk(state.enter, state.update, state.exit, state.interrupts, state.transitions);
}

void Walker::walk(const model::Dialogue& dialogue) {
    for (const model::Step& step : dialogue.steps) walk(step.value, step.body, step.edges);
    if (!dialogue.steps.empty()) return;
    walk(dialogue.start);
    for (const model::Node& node : dialogue.nodes) {
        walk(node.body, node.lines, node.next);
        for (const model::Reply& reply : node.replies) {
            walk(reply.each.where, reply.when, reply.enabled, reply.lines, reply.body, reply.to);
        }
    }
}

void Walker::walk(const model::Blueprint& blueprint) {
    walk(blueprint.vars);
    for (const model::Attachment& attachment : blueprint.components) {
        walk(attachment.values, attachment.clips);
        for (const auto* bindings : {&attachment.press, &attachment.hold, &attachment.release}) {
            for (const model::KeyBinding& binding : *bindings) walk(binding.send);
        }
    }
    for (const auto& block : blueprint.init) walk(*block);
    for (const auto& reaction : blueprint.reactions) walk(reaction->when, reaction->pushes, reaction->body);
}

}  // namespace cbp::compile
