#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "model/lint.hpp"

namespace cbp::model {
namespace {

// The states that can be entered if every condition may hold.
class Reach {
public:
    explicit Reach(const Machine& machine)
        : states_(machine.states),
          reached_(states_.size()),
          started_(states_.size()),
          regions_started_(states_.size()),
          restarts_children_(states_.size() + 1) {
        for (const State& state : states_) {
            const bool goes_back = std::ranges::any_of(state.interrupts, &Transition::to_previous) ||
                                   std::ranges::any_of(state.transitions, &Transition::to_previous);
            if (goes_back || state.kind == State::Kind::shallow_history) restarts_children_[state.parent + 1] = true;
        }
        enter({0}, -1);
        while (!pending_.empty()) {
            const auto [state, by_default] = pending_.back();
            pending_.pop_back();
            if (by_default) {
                start(state);
                continue;
            }
            for (const Transition& transition : states_[state].interrupts) enter(transition.to, -1);
            for (const Transition& transition : states_[state].transitions) enter(transition.to, -1);
        }
    }

    bool operator[](int state) const { return reached_[state]; }

private:
    void mark(int state) {
        if (!reached_[state]) pending_.emplace_back(state, false);
        reached_[state] = true;
    }

    void enter_by_default(int state) {
        mark(state);
        if (!started_[state]) pending_.emplace_back(state, true);
        started_[state] = true;
    }

    // Taking all regions to start in their defaults may miss a warning, but never gives a false one.
    void start_regions(int state) {
        if (states_[state].kind != State::Kind::parallel || regions_started_[state]) return;
        regions_started_[state] = true;
        for (const int child : states_[state].children) {
            if (!states_[child].is_history()) enter_by_default(child);
        }
    }

    void enter(const std::vector<int>& targets, int within) {
        for (const int target : targets) {
            enter_by_default(target);
            for (int outer = states_[target].parent; outer != within; outer = states_[outer].parent) {
                mark(outer);
                start_regions(outer);
                if (restarts_children_[states_[outer].parent + 1]) enter_by_default(outer);
            }
        }
    }

    void start(int number) {
        const State& state = states_[number];
        start_regions(number);
        enter(state.initial, state.is_history() ? state.parent : number);
        if (state.is_history() && state.initial.empty()) enter_by_default(state.parent);
    }

    const std::vector<State>& states_;
    std::vector<bool> reached_, started_, regions_started_;
    // By parent + 1: `previous` and shallow history start afresh a child that was first entered at some inner state.
    std::vector<bool> restarts_children_;
    std::vector<std::pair<int, bool>> pending_;  // a state, and whether to follow its defaults or its transitions
};

void warn_of_shadowed(const State& state, Diagnostics& diagnostics) {
    // For each command, or "" for none, the first transition that always takes it.
    std::map<std::string, Span> taken;
    for (const auto* list : {&state.interrupts, &state.transitions}) {
        for (const Transition& transition : *list) {
            std::vector<std::string> triggers;
            triggers.reserve(transition.on.size());
            for (const Name& command : transition.on) triggers.push_back(command.text);
            if (triggers.empty()) triggers.emplace_back();

            const bool ends_search = !transition.on.empty() || !transition.to.empty() || transition.to_previous;
            if (std::ranges::all_of(triggers, [&](const std::string& trigger) { return taken.contains(trigger); })) {
                diagnostics.add(never_taken("transition", transition.span, taken[triggers.front()]));
            } else if (ends_search && !transition.after && always_holds(transition.when)) {
                for (const std::string& trigger : triggers) taken.emplace(trigger, transition.span);
            }
        }
    }
}

}  // namespace

void lint_machine(const Machine& machine, Diagnostics& diagnostics) {
    const Reach reach(machine);
    for (int number = 1; number < static_cast<int>(machine.states.size()); ++number) {
        const State& state = machine.states[number];
        if (!reach[number] && reach[state.parent]) {
            diagnostics.warning(state.name.span, fmt::format("the state '{}' is never entered", state.name.text),
                                "no transition that can be taken leads to it");
        }
        warn_of_shadowed(state, diagnostics);
    }
}

}  // namespace cbp::model
