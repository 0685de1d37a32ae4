// A scenario's `goals`, with their numbers worked out, and how they are judged.
#pragma once

#include "study/results.hpp"
#include "study/subject.hpp"

namespace cbp::study {

struct Goal {
    enum class Statistic { mean, quantile, stddev, sum };

    Span span;
    GoalResult blank;  // with no runs
    Statistic statistic = Statistic::mean;
    double fraction = 0.5;  // of a quantile
    std::size_t column = 0;
    std::optional<std::size_t> where;
    int direction = 0;  // -1 to minimize, 1 to maximize

    // It passes if the whole interval meets it, and fails if none of it does.
    GoalResult judge(const Distribution& values) const;
};

// Throws BadScenario for one that cannot be judged or can never be met.
std::vector<Goal> goals_of(const Subject& subject);

}  // namespace cbp::study
