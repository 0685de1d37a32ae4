#include "study/goals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "study/settings.hpp"

namespace cbp::study {
namespace {

constexpr double default_within = 0.05;  // of the target

std::size_t column_of(const Subject& subject, const syntax::Name& metric) {
    const std::vector<Column>& columns = subject.columns();
    const auto found = std::ranges::find(columns, metric.text, &Column::name);
    if (found == columns.end() || found->kind == Column::Kind::text)
        subject.refuse(metric.span, fmt::format("a goal needs a number or a bool, and '{}' is neither", metric.text));
    return static_cast<std::size_t>(found - columns.begin());
}

void set_statistic(const std::string& name, Goal& goal) {
    using enum Goal::Statistic;
    goal.statistic = name == "mean" ? mean : name == "stddev" ? stddev : name == "sum" ? sum : quantile;
    if (name.starts_with('p')) goal.fraction = std::stoi(name.substr(1)) / 100.0;
}

void set_target(const Subject& subject, const model::Goal& written, GoalResult& goal) {
    const auto numbers = subject.evaluate({written.is, written.within, written.min, written.max});
    const std::optional<double> is = numbers[0], min = numbers[2], max = numbers[3];
    std::vector<std::string> words;
    if (is) {
        const double within = numbers[1].value_or(tidy(std::abs(*is) * default_within));
        goal.low = within == 0 ? *is : tidy(*is - within);
        goal.high = within == 0 ? *is : tidy(*is + within);
        words.push_back(number_text(*is) + " +- " + number_text(within));
    }
    if (min) words.push_back("at least " + number_text(*min));
    if (max) words.push_back("at most " + number_text(*max));
    if (written.direction != model::Goal::Direction::none)
        words.emplace_back(written.direction == model::Goal::Direction::minimize ? "minimize" : "maximize");
    goal.low = std::max(goal.low, min.value_or(-infinity));
    goal.high = std::min(goal.high, max.value_or(infinity));
    goal.target = fmt::format("{}", fmt::join(words, ", "));
    if (goal.low > goal.high) subject.refuse(written.span, "no value can meet this goal: " + goal.target);
}

}  // namespace

GoalResult Goal::judge(const Distribution& values) const {
    GoalResult result = blank;
    Estimate& estimate = result.estimate;
    result.n = values.moments().count();
    switch (statistic) {
    case Statistic::mean: estimate = values.mean(); break;
    case Statistic::quantile: estimate = values.quantile(fraction); break;
    case Statistic::stddev: estimate = values.stddev(); break;
    case Statistic::sum: estimate.value = estimate.low = estimate.high = values.moments().sum(); break;
    }
    if (estimate.low >= result.low && estimate.high <= result.high) result.verdict = Verdict::pass;
    if (estimate.high < result.low || estimate.low > result.high) result.verdict = Verdict::fail;
    return result;
}

std::vector<Goal> goals_of(const Subject& subject) {
    using Direction = model::Goal::Direction;
    std::vector<Goal> goals;
    for (const model::Goal& written : subject.base().model.goals) {
        Goal goal{written.span, {written.statistic.text, written.metric.text, written.where.text}};
        goal.column = column_of(subject, written.metric);
        if (written.where) goal.where = column_of(subject, written.where);
        if (written.direction != Direction::none) goal.direction = written.direction == Direction::minimize ? -1 : 1;
        set_statistic(written.statistic.text, goal);
        set_target(subject, written, goal.blank);
        goals.push_back(std::move(goal));
    }
    return goals;
}

}  // namespace cbp::study
