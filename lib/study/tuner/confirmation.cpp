#include "study/tuner/confirmation.hpp"

#include <algorithm>
#include <cmath>

namespace cbp::study {
namespace {

constexpr std::uint64_t first_look = 300;             // runs, which then grow by half at a time
constexpr std::uint64_t runs_without_a_value = 3000;  // after which none is waited for
constexpr double caution = z_confirming / z95;

}  // namespace

std::uint64_t Confirmation::runs_to_add(const PointResult& answer) const {
    if (answer.runs != 0 && (answer.errors + answer.failures != 0 || !is_open(answer))) return 0;
    return std::min(std::max(first_look, answer.runs / 2), budget - answer.runs);
}

bool Confirmation::is_open(const PointResult& answer) const {
    const Method& method = search.method();
    const auto runs = static_cast<double>(answer.runs);
    const double patience = std::min(std::max(method.patience, 10 * static_cast<double>(search.runs())),
                                     method.minds_budget ? static_cast<double>(budget) : infinity);
    bool open = false;
    for (std::size_t at = 0; at < answer.goals.size(); ++at) {
        const GoalResult& goal = answer.goals[at];
        const auto [value, low, high] = goal.estimate;
        if (goal.verdict == Verdict::fail) return false;
        if (method.minds_budget && goal.n == 0 && answer.runs >= runs_without_a_value) return false;
        if (value - (value - low) * caution >= goal.low && value + (high - value) * caution <= goal.high) continue;
        const double reach = (high - low) / 2;
        const double margin = std::min(value - goal.low, goal.high - value) + method.benefit_of_doubt * reach;
        const bool misses = margin < -reach / 3 && reach < 1.5 * search.tolerance(at);
        const bool is_too_near =
            margin < caution * reach * std::sqrt(runs / patience) && reach < search.tolerance(at) / 2;
        // A search that has settled for a marginal answer would only offer it again.
        if (!is_last && (misses || (is_too_near && !search.is_marginal()))) return false;
        open = runs < patience;
    }
    return open;
}

}  // namespace cbp::study
