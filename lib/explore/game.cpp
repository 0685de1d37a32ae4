#include "explore/game.hpp"

#include "base/limits.hpp"

namespace cbp::explore {
namespace {

using model::Expectation;
using syntax::Expr;
using MoveKind = model::Explore::Move::Kind;

// The script goes from a step to the next, so each is followed by one that never runs.
Id add_step(model::Scenario& scenario, model::InputStep step) {
    scenario.input.push_back(std::move(step));
    scenario.input.push_back({.when = std::make_shared<const Expr>(Expr{.kind = Expr::Kind::boolean, .number = 0})});
    return static_cast<Id>(scenario.input.size() - 2);
}

Game::Action add_action(model::Scenario& scenario, const model::Explore::Move& move) {
    switch (move.kind) {
    case MoveKind::press: return {&move, add_step(scenario, {.presses = {move.key}})};
    case MoveKind::hold:
        return {&move, add_step(scenario, {.holds = {move.key}}), add_step(scenario, {.releases = {move.key}})};
    default: return {&move, add_step(scenario, {.wait = move.time, .body = move.body})};
    }
}

}  // namespace

Game::Game(const engine::Compiled& written) : written(written) {
    model::Scenario scenario = written.model;
    scenario.input.clear();
    scenario.metrics.clear();
    scenario.watches.clear();
    scenario.goals.clear();
    std::erase_if(scenario.expectations, [](const Expectation& expectation) {
        return expectation.kind != Expectation::Kind::always && expectation.kind != Expectation::Kind::never;
    });

    const model::Explore& explore = written.model.explore;
    talks = chooses = explore.moves.empty();
    for (const model::Explore::Move& move : explore.moves) {
        if (move.kind == MoveKind::talk)
            talks = true;
        else if (move.kind == MoveKind::choose)
            chooses = true;
        else
            actions.push_back(add_action(scenario, move));
    }
    has_goal = explore.goal != nullptr;
    const Id goal_step = has_goal ? add_step(scenario, {.when = explore.goal}) : no_id;

    // The analysis reads plain instructions, and a saved state has no room for caches.
    compile::Passes passes = compile::Passes::none();
    passes.constant_fields = passes.own_tables = true;
    // All of this code has been compiled before, as part of `written`.
    Diagnostics diagnostics;
    program = compile::compile(scenario, {.traces = false, .coverage = true, .passes = passes, .ticks = limits::ticks},
                               written.sources, diagnostics)
                  .value();
    if (has_goal) goal = program.input[goal_step].when;
}

}  // namespace cbp::explore
