#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/counted.hpp"
#include "base/text.hpp"
#include "study/render.hpp"

namespace cbp::study {
namespace {

using Row = std::vector<std::string>;

constexpr std::size_t shown_texts = 5;

std::string table(const std::vector<Row>& rows) {
    const auto width_of = [](const std::string& cell) {
        return static_cast<std::size_t>(std::ranges::count_if(cell, starts_character));
    };
    // The last cell of a row may be as long as it likes.
    std::vector<std::size_t> widths;
    for (const Row& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t at = 0; at + 1 < row.size(); ++at) widths[at] = std::max(widths[at], width_of(row[at]));
    }
    std::string text;
    for (const Row& row : rows) {
        for (std::size_t at = 0; at < row.size(); ++at) {
            text.append("  ").append(row[at]);
            if (at + 1 < row.size()) text.append(widths[at] - width_of(row[at]), ' ');
        }
        text += '\n';
    }
    return text;
}

std::string interval(const Estimate& estimate) {
    return short_number(estimate.low) + " to " + short_number(estimate.high);
}

std::string signed_number(double number) { return (number > 0 ? "+" : "") + short_number(number); }

Row metric_row(const MetricResult& metric) {
    Row row{metric.name, std::to_string(metric.n)};
    if (metric.n == 0) return row;
    if (metric.kind == Column::Kind::text) {
        std::string commonest;
        for (std::size_t at = 0; at < std::min(metric.counts.size(), shown_texts); ++at)
            commonest +=
                fmt::format("{}{} ({})", at == 0 ? "" : ", ", metric.counts[at].first, metric.counts[at].second);
        row.push_back(commonest + (metric.counts.size() > shown_texts ? ", ..." : ""));
        return row;
    }
    row.insert(row.end(), {short_number(metric.mean.value), interval(metric.mean)});
    for (const double number :
         {metric.stddev, metric.lowest.value, metric.p5, metric.median, metric.p95, metric.highest.value})
        row.push_back(short_number(number));
    if (metric.difference)
        row.push_back(fmt::format("{} ({})", signed_number(metric.difference->value), interval(*metric.difference)));
    return row;
}

std::string metrics_table(const PointResult& point) {
    if (point.metrics.empty()) return "";
    std::vector<Row> rows{{"metric", "n", "mean", "95% interval", "stddev", "min", "p5", "median", "p95", "max"}};
    if (std::ranges::any_of(point.metrics, [](const MetricResult& metric) { return metric.difference.has_value(); }))
        rows.front().emplace_back("against the first point");
    for (const MetricResult& metric : point.metrics) rows.push_back(metric_row(metric));
    return table(rows);
}

std::string goals_table(const PointResult& point) {
    if (point.goals.empty()) return "";
    std::vector<Row> rows{{"goal", "target", "value", "95% interval", "verdict"}};
    for (const GoalResult& goal : point.goals) {
        rows.push_back({goal.subject(), goal.target, short_number(goal.estimate.value), interval(goal.estimate),
                        name_of(goal.verdict)});
    }
    return "\n" + table(rows);
}

// `a=1 b=2`
std::string settings_text(const Settings& settings) {
    std::string text;
    for (const Setting& setting : settings) text += (text.empty() ? "" : " ") + setting.name + "=" + setting.text;
    return text;
}

std::string runs_text(const PointResult& point) {
    std::string text = counted(point.runs, "run");
    if (point.failures != 0) text += fmt::format(", {} broke an expectation", point.failures);
    if (point.errors != 0) text += fmt::format(", {} stopped on an error", point.errors);
    return text;
}

std::string influences_table(const TuneResult& result) {
    if (result.influences.empty()) return "";
    std::vector<Row> rows{{"param", "moved", "share"}};
    for (const GoalResult& goal : result.answer.goals) rows.front().push_back(goal.subject());
    for (const Influence& influence : result.influences) {
        Row& row = rows.emplace_back(Row{influence.param, influence.from.text + " to " + influence.to.text});
        row.push_back(influence.matters ? fmt::format("{:.0f}%", 100 * influence.share) : "no clear effect");
        if (influence.matters) std::ranges::transform(influence.changes, std::back_inserter(row), signed_number);
    }
    return "\nWhat matters:\n" + table(rows);
}

std::string headline(const TuneResult& result) {
    switch (result.ending) {
    case TuneResult::Ending::met: return "the goals are met";
    case TuneResult::Ending::out_of_reach: return "the goals cannot be met in the params' ranges; this comes closest";
    default:
        return result.has_budget_left
                   ? "the search found nothing that meets the goals; this is its best, and another --seed may do better"
                   : "the budget ended before the goals were shown to be met; this is the best so far, and a larger "
                     "--budget goes on";
    }
}

}  // namespace

std::string short_number(double number) {
    if (!std::isfinite(number)) return std::isnan(number) ? "-" : "?";
    return std::abs(number) >= 1000 ? number_text(std::round(number)) : fmt::format("{:.4g}", number + 0.0);
}

std::string render_incidents(const std::vector<Incident>& incidents, bool colour) {
    std::string text;
    for (const Incident& incident : incidents) {
        text += render(incident.diagnostic, *incident.sources, colour);
        text += fmt::format("{} {} here. To replay the first: {}\n", counted(incident.runs, "run"),
                            incident.stopped ? "stopped" : "failed", incident.replay);
    }
    return text;
}

std::string render_text(const SweepResult& result) {
    std::string text = fmt::format("{}: seeds {}\n", result.scenario, result.seeds);
    for (const PointResult& point : result.points) {
        text +=
            fmt::format("\n{}{}{}\n", settings_text(point.params), point.params.empty() ? "" : ": ", runs_text(point));
        text += metrics_table(point) + goals_table(point);
    }
    if (result.status == verify::Status::no_verdict)
        text += "\nNo verdict: an interval lies partly outside its goal. More seeds make it narrower.\n";
    return text;
}

std::string render_text(const TuneResult& result) {
    std::vector<Row> params{{"param", "default", "tuned"}};
    for (std::size_t at = 0; at < result.defaults.size(); ++at) {
        const Setting& tuned = result.answer.params[at];
        params.push_back({tuned.name, result.defaults[at].text, tuned.text});
        if (std::ranges::count(result.at_limits, tuned.name) != 0) params.back().emplace_back("at an end of its range");
    }
    return fmt::format(
        "{}: {}\n\n{}\nOn the fresh seeds {}: {}\n{}{}{}\nThe search took {} in {}, and confirming it {}.\n"
        "To check it: {}\n",
        result.scenario, headline(result), table(params), result.seeds, runs_text(result.answer),
        metrics_table(result.answer), goals_table(result.answer), influences_table(result), counted(result.runs, "run"),
        counted(result.rounds.size(), "round"), result.confirmation_runs, result.replay);
}

}  // namespace cbp::study
