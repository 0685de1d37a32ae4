// The code that leaves and enters the states of one machine, in the order that W3C SCXML gives.
#pragma once

#include <map>

#include "compile/lower/lowering.hpp"

namespace cbp::compile {

// A transition, with the state that it belongs to.
struct Edge {
    Id source = 0;
    const model::Transition* transition = nullptr;
    Id timer = no_id;

    bool has_target() const { return !transition->to.empty() || transition->to_previous; }
};

// Blocks that several transitions need are compiled once, and called.
class Microsteps {
public:
    Microsteps(Compilation& compilation, Scope scope, const MachinePlan& plan);

    void start(Lowering& at);
    // The innermost state that a transition neither leaves nor enters.
    Id domain(const Edge& edge) const;
    // The parts of taking a transition with a target, before and after its `do`.
    void announce(Lowering& at, const Edge& edge);
    void exit(Lowering& at, const Edge& edge);
    void enter(Lowering& at, const Edge& edge);
    void arm_timer(Lowering& at, const Edge& edge);
    // One state, without its descendants.
    void exit_self(Lowering& at, Id state);
    void enter_self(Lowering& at, Id state);

    // The state's interrupts, or its transitions.
    std::vector<Edge> edges(Id state, bool interrupts) const;
    // Runs `arm` for the active one of these children of a compound state.
    void dispatch(Lowering& at, Id column, const std::vector<int>& children, const std::function<void(Id)>& arm);
    std::vector<int> real_children(Id state) const;
    // Code that belongs to a state can read its `state_time`.
    void in_state(Lowering& at, Id state, const std::function<void()>& build);

    const MachinePlan& plan;
    const std::vector<model::State>& states;

private:
    using Kind = model::State::Kind;
    enum class Routine { entry, exit, exit_inside, enter_default, restore };

    void call(Lowering& at, Routine routine, Id state, const std::function<void(Lowering&)>& build);
    Id region(Id state) const { return plan.states[state].active.column; }
    bool contains(Id ancestor, int state) const {
        return state > static_cast<int>(ancestor) && state < states[ancestor].end;
    }

    void remember(Lowering& at, Id state);
    void exit_state(Lowering& at, Id state);
    void exit_inside(Lowering& at, Id state);
    void enter_state(Lowering& at, Id state, const std::vector<int>& targets);
    void descend(Lowering& at, Id state, const std::vector<int>& targets);
    void enter_history(Lowering& at, Id history);
    void restore(Lowering& at, Id history, Id state);

    Compilation& compilation_;
    Scope scope_;
    std::map<std::pair<Routine, Id>, Id> routines_;
    std::vector<bool> silent_inside_;  // leaving its descendants does nothing but overwrite its column
};

}  // namespace cbp::compile
