#include "compile/plan/survey.hpp"

namespace cbp::compile {

using syntax::Expr;
using syntax::Statement;

std::string dialogue_named_by(const Expr& value) {
    return value.kind == Expr::Kind::text || value.kind == Expr::Kind::name ? value.name.text : std::string();
}

void Survey::note(const Statement& statement) {
    for (const syntax::Setting& setting : statement.settings) {
        assigned.insert(setting.field.text);
        if (statement.kind == Statement::Kind::spawn && setting.field.text == "position")
            positioned.insert(statement.name.text);
        if (statement.kind == Statement::Kind::spawn && setting.field.text == "dialogue") {
            handed_dialogues.emplace(statement.name.text, dialogue_named_by(*setting.value));
        }
    }
    switch (statement.kind) {
    case Statement::Kind::assign: {
        const Expr* part = statement.target.get();
        for (; !part->parts.empty(); part = part->parts[0].get()) assigned.insert(part->name.text);
        assigned.insert(part->name.text);
        if (statement.target->name.text == "dialogue")
            handed_dialogues.emplace(part->name.text, dialogue_named_by(*statement.value));
        break;
    }
    case Statement::Kind::add: additions.push_back(&statement); break;
    case Statement::Kind::push: pushed.insert(statement.name.text); break;
    case Statement::Kind::spawn: spawned.insert(statement.name.text); break;
    case Statement::Kind::send: delays |= statement.value != nullptr; break;
    case Statement::Kind::destroy: destroys = true; break;
    case Statement::Kind::quit: quits = true; break;
    case Statement::Kind::pause:
    case Statement::Kind::resume: pauses = true; break;
    case Statement::Kind::open:
    case Statement::Kind::close: pauses = switches_scenes = true; break;
    case Statement::Kind::scene: destroys = switches_scenes = true; break;
    default: break;
    }
}

void Survey::walk_world_code(const model::Scenario& scenario, Walker& walker) {
    walker.walk(scenario.until, scenario.world, scenario.explore.goal);
    for (const model::Scene& scene : scenario.scenes) {
        walker.walk(scene.vars, scene.init, scene.update, scene.render, scene.exit);
        for (const model::Scene::Key& key : scene.keys) walker.walk(key.body);
    }
    for (const model::InputStep& step : scenario.input) {
        walker.walk(step.at, step.wait, step.when, step.by, step.check, step.hold_for, step.body, step.talk);
        if (step.actor) impersonates = true;
    }
    for (const model::Expectation& expectation : scenario.expectations)
        walker.walk(expectation.condition, expectation.then);
    for (const model::Metric& metric : scenario.metrics) walker.walk(metric.value);
    for (const model::Watch& watch : scenario.watches) walker.walk(watch.value);
    for (const model::Explore::Move& move : scenario.explore.moves) walker.walk(move.body);
}

Survey::Survey(const model::Scenario& scenario, const Functions& functions, bool open) {
    destroys = pauses = switches_scenes = delays = quits = open;
    for (const model::Component& component : scenario.components) {
        for (const model::Component::Command& command : component.commands) {
            if (open) pushed.insert(command.name.text);
        }
    }
    for (const model::Prefab& prefab : scenario.prefabs) blueprints.push_back(&prefab.blueprint);
    for (const model::Entity& entity : scenario.entities) blueprints.push_back(&entity.blueprint);
    for (const model::Scene& scene : scenario.scenes) {
        for (const model::Entity& entity : scene.entities) blueprints.push_back(&entity.blueprint);
    }
    for (const model::Grid& grid : scenario.grids) {
        for (const model::Grid::Placement& placement : grid.placements) {
            spawned.insert(scenario.prefabs[placement.prefab].name.text);
            positioned.insert(scenario.prefabs[placement.prefab].name.text);
            assigned.insert("position");
        }
    }

    Walker walker(functions);
    walker.on_statement = [&](const Statement& statement) { note(statement); };
    walker.on_expression = [&](const Expr& expr) {
        if (expr.kind == Expr::Kind::field) mentioned.insert(expr.name.text);
    };
    const auto handle = [&](const std::vector<syntax::Name>& commands) {
        for (const syntax::Name& command : commands) handled.insert(command.text);
    };
    for (const model::Blueprint* blueprint : blueprints) {
        walker.walk(*blueprint);
        for (const syntax::Name& kind : blueprint->kinds) kinds.insert(kind.text);
        for (const auto& reaction : blueprint->reactions) handle(reaction->on);
    }
    for (const model::Machine& machine : scenario.machines) {
        walker.walk(machine.states);
        for (const model::State& state : machine.states) {
            for (const model::Transition& transition : state.interrupts) handle(transition.on);
            for (const model::Transition& transition : state.transitions) handle(transition.on);
        }
    }
    walker.walk(scenario.dialogues);
    for (const model::Function& function : scenario.functions) walker.walk(function.value, function.body);
    walk_world_code(scenario, walker);

    // A built-in's command counts only if something pushes it: otherwise no Movement could have a constant
    // acceleration.
    for (const model::Component& component : scenario.components) {
        walker.walk(component.fields, component.update);
        for (const model::Component::Command& command : component.commands) {
            if (component.builtin == model::Builtin::none || pushed.contains(command.name.text))
                walker.walk(command.body);
        }
    }
}

}  // namespace cbp::compile
