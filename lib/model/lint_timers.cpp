#include <algorithm>
#include <optional>

#include "base/maths.hpp"
#include "model/lint.hpp"

namespace cbp::model {
namespace {

using Kind = syntax::Expr::Kind;

struct Timer {
    const Transition* transition;
    double ticks;

    bool always_leaves() const {
        return transition->on.empty() && always_holds(transition->when) &&
               (!transition->to.empty() || transition->to_previous);
    }
};

// In the order in which they are tried. Only a time that is written as a number is the same in every run.
std::vector<Timer> fixed_timers(const State& state, double rate) {
    std::vector<Timer> timers;
    for (const auto* list : {&state.interrupts, &state.transitions}) {
        for (const Transition& transition : *list) {
            const ExprPtr& after = transition.after;
            if (!after || (after->kind != Kind::number && after->kind != Kind::ticks)) continue;
            const double seconds = after->kind == Kind::ticks ? after->number / rate : after->number;
            timers.push_back({&transition, maths::ticks_to_wait(seconds, rate)});
        }
    }
    return timers;
}

// `is_punctual` says that no move within the state or beside it can hold back one of its own.
void warn_of_late(const std::vector<Timer>& timers, bool is_punctual, Diagnostics& diagnostics) {
    const Timer* shortest = nullptr;
    const auto warn = [&](const Timer& late) {
        diagnostics.add({Severity::warning,
                         late.transition->after->span,
                         "this timer never fires",
                         "shorten it, give the other a 'when', or move this one to a parent state",
                         {{shortest->transition->after->span, "the state is always left by this one first"}}});
    };
    for (const Timer& timer : timers) {
        if (shortest != nullptr && timer.ticks >= shortest->ticks) {
            if (timer.transition->on.empty()) warn(timer);
        } else if (timer.always_leaves()) {
            shortest = &timer;
        }
    }
    if (shortest == nullptr || !is_punctual) return;
    // A state that a timer enters is first tried a tick later.
    for (const Timer& timer : timers) {
        if (timer.ticks > std::max(shortest->ticks, 1.0)) warn(timer);
    }
}

}  // namespace

void lint_timers(const Machine& machine, const ExprPtr& rate, Diagnostics& diagnostics) {
    if (rate && rate->kind != Kind::number) return;
    const bool has_regions = std::ranges::count(machine.states, State::Kind::parallel, &State::kind) != 0;
    for (const State& state : machine.states) {
        warn_of_late(fixed_timers(state, rate ? rate->number : default_rate),
                     !has_regions && state.kind == State::Kind::leaf, diagnostics);
    }
}

}  // namespace cbp::model
