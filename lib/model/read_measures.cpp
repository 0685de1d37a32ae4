// Watches, metrics, and the goals that are set for metrics.
#include "model/loader.hpp"
#include "syntax/encoding.hpp"

namespace cbp::model {
namespace {

Metric read_metric(Loader& loader, const Name& name, const YamlNode& node) {
    using Kind = Metric::Kind;
    if (!node.is_map() || node.find("text") != nullptr) return {name, Kind::final, loader.value(&node)};
    const Fields fields = loader.fields(&node, keys::metric);
    if (node.entries.size() != 1) {
        loader.error(node.span, "a metric has one of 'first', 'highest', 'lowest', 'time' and 'events'",
                     "make a metric for each");
    }
    if (fields["first"] != nullptr) return {name, Kind::first, loader.value(fields["first"])};
    if (fields["highest"] != nullptr) return {name, Kind::highest, loader.value(fields["highest"])};
    if (fields["lowest"] != nullptr) return {name, Kind::lowest, loader.value(fields["lowest"])};
    if (fields["time"] != nullptr) return {name, Kind::time, loader.value(fields["time"])};
    if (fields["events"] != nullptr) return {name, Kind::events, nullptr, read_pattern(loader, fields["events"]).text};
    return {name, Kind::final, invalid_expression(node.span)};
}

void set_statistic(Loader& loader, Name statistic, const YamlNode& metric, Goal& goal) {
    if (goal.statistic) {
        loader.error(statistic.span, "a goal judges one statistic of one metric", "give each its own list item");
        return;
    }
    goal.statistic = std::move(statistic);
    goal.metric = loader.label(&metric, "a metric");
}

void read_subject(Loader& loader, const YamlNode& node, Goal& goal) {
    for (const auto& [key, value] : node.entries) {
        const std::string& word = key->text();
        const keys::Key* known = keys::goal.find(word);
        if (known == nullptr) continue;
        if (word == "mean" || word == "median" || word == "stddev" || word == "sum" ||
            known->name == keys::percentile) {
            set_statistic(loader, {word, key->span}, *value, goal);
        } else if ((word == "minimize" || word == "maximize") && word_of(*value) != "false") {
            if (goal.direction != Goal::Direction::none) {
                loader.error(key->span, "a goal cannot both minimize and maximize", "remove one");
            }
            goal.direction = word == "minimize" ? Goal::Direction::minimize : Goal::Direction::maximize;
            if (word_of(*value) != "true") set_statistic(loader, {"mean", key->span}, *value, goal);
        }
    }
}

std::optional<Goal> read_goal(Loader& loader, const YamlNode& node, const NameTable& metrics) {
    const Fields fields = loader.fields(&node, keys::goal);
    if (!node.is_map() && !node.is_null()) return std::nullopt;
    Goal goal{.span = node.span,
              .where = loader.label(fields["where"], "a metric"),
              .is = loader.value(fields["is"]),
              .within = loader.value(fields["within"]),
              .min = loader.value(fields["min"]),
              .max = loader.value(fields["max"])};
    read_subject(loader, node, goal);
    if (!goal.statistic) {
        loader.error(node.span, "this goal names no metric",
                     "add 'mean: METRIC', or median, stddev, sum, p90 and the like");
    } else if (!goal.is && !goal.min && !goal.max && goal.direction == Goal::Direction::none) {
        loader.error(node.span, "this goal has no target",
                     "add 'is', 'min', 'max', 'minimize: true' or 'maximize: true'");
    } else if (goal.within && !goal.is) {
        loader.error(fields.key_span("within"), "'within' goes only with 'is'", "remove it");
    }
    const bool where_exists = !goal.where || metrics.resolve(goal.where, loader) >= 0;
    if (metrics.resolve(goal.metric, loader) < 0 || !where_exists) return std::nullopt;
    return goal;
}

}  // namespace

void read_measures(Loader& loader) {
    for (const YamlNode* item : loader.top_items("watch")) {
        if (loader.scalar(item, "an expression") == nullptr) continue;
        loader.scenario.watches.push_back({syntax::one_line(item->text()), loader.value(item)});
    }
    NameTable metrics("metric");
    for (const auto& [key, node] : loader.top_entries("metrics")) {
        const Name name = loader.label(key, "the name of a metric");
        if (metrics.define(name, loader)) loader.scenario.metrics.push_back(read_metric(loader, name, *node));
    }
    for (const YamlNode* item : loader.top_items("goals")) {
        if (std::optional<Goal> goal = read_goal(loader, *item, metrics))
            loader.scenario.goals.push_back(std::move(*goal));
    }
}

}  // namespace cbp::model
