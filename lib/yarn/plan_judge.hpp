// Compares a run with the .testplan that drives it.
#pragma once

#include "trace/event.hpp"
#include "yarn/plan.hpp"

namespace cbp::yarn {

class PlanJudge {
public:
    struct Departure {
        Diagnostic diagnostic;
        std::uint64_t tick = 0;
    };

    // Nothing unless a plan is among the sources.
    static std::optional<PlanJudge> of(const Sources& sources);

    void take(const trace::Event& event);
    // The first event that the plan does not have.
    const std::optional<Departure>& departure() const { return departure_; }
    // The first step that has not been met, or null.
    const Plan::Step* pending() const;

private:
    explicit PlanJudge(Plan plan) : plan_(std::move(plan)) {}

    Plan plan_;
    std::size_t run_ = 0;
    std::size_t step_ = 0;
    std::optional<Departure> departure_;
};

}  // namespace cbp::yarn
