#include "yarn/saliency.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cbp::yarn {
namespace {

// The lowest score wins. A whole point is for being more specific, and a random tie-break is less.
constexpr double score_of_a_view = 1e6;
constexpr double score_of_the_barred = 1e18;

double logical_operators(const Expr& expr) {
    const bool has_operator = expr.kind == Expr::Kind::unary || expr.kind == Expr::Kind::binary;
    const bool is_logical = expr.kind == Expr::Kind::exclusive_or ||
                            (has_operator && expr.op >= Operator::logical_and && expr.op <= Operator::logical_not);
    double count = is_logical ? 1 : 0;
    for (const Expr& part : expr.parts) count += logical_operators(part);
    return count;
}

double complexity(std::span<const Condition> conditions) {
    double sum = 0;
    for (const Condition& condition : conditions)
        sum += (condition.once ? 1 : 0) + (condition.test ? 1 + logical_operators(*condition.test) : 0);
    return sum;
}

ExprPtr lowest(const Code& code, std::span<const ExprPtr> values) {
    if (values.size() == 1) return values[0];
    return code.call("min",
                     {lowest(code, values.first(values.size() / 2)), lowest(code, values.subspan(values.size() / 2))});
}

// Only the differences between the counts matter. With the least kept at zero, a group that goes round comes back to
// the same state.
void rebase_views(const Code& code, const std::vector<ExprPtr>& views, syntax::Block& block) {
    block.push_back(code.let("_least", lowest(code, views)));
    for (const ExprPtr& count : views)
        block.push_back(code.set(count->name.text, code.apply(Operator::subtract, {count, code.name("_least")})));
}

}  // namespace

Pick pick_among(const std::vector<Candidate>& candidates, Saliency saliency, Memory& memory) {
    Pick pick;
    for (const Candidate& candidate : candidates) {
        pick.outcomes.push_back({candidate.holds});
        for (const Condition& condition : candidate.conditions) {
            const Code code{condition.span};
            if (condition.once)
                pick.outcomes.back().body.push_back(code.set(memory.once(condition), code.boolean(true)));
        }
    }
    if (saliency == Saliency::first || candidates.size() == 1) return pick;

    const Code code{candidates.front().span};
    std::vector<ExprPtr> views;
    if (saliency != Saliency::best) {
        for (const Candidate& candidate : candidates) views.push_back(code.world(memory.new_views(candidate.span)));
        rebase_views(code, views, pick.preparation);
    }
    std::vector<ExprPtr> scores;
    for (std::size_t place = 0; place < candidates.size(); ++place) {
        const Candidate& candidate = candidates[place];
        Pick::Outcome& outcome = pick.outcomes[place];
        std::vector<ExprPtr> terms{code.number(-complexity(candidate.conditions))};
        if (!views.empty()) {
            terms.push_back(code.apply(Operator::multiply, {views[place], code.number(score_of_a_view)}));
            outcome.body.push_back(
                code.set(views[place]->name.text, code.apply(Operator::add, {views[place], code.number(1)})));
        }
        if (saliency == Saliency::random_best_least_recently_seen) terms.push_back(code.formula("random(0, 0.5)", {}));
        const ExprPtr score = code.join(Operator::add, terms);
        scores.push_back(code.name(fmt::format("_score {}", place)));
        pick.preparation.push_back(
            code.let(scores.back()->name.text,
                     candidate.holds ? code.choose(candidate.holds, score, code.number(score_of_the_barred)) : score));
        outcome.when = code.apply(Operator::less_equal, {scores.back(), code.name("_best")});
    }
    scores.push_back(code.number(score_of_the_barred / 2));
    pick.preparation.push_back(code.let("_best", lowest(code, scores)));
    return pick;
}

}  // namespace cbp::yarn
