// page/study/data.js describes the JSON.
#include "view/study_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "study/render.hpp"
#include "view/assets.hpp"
#include "view/json.hpp"

namespace cbp::view {
namespace {

std::string estimate_json(const study::Estimate& estimate) {
    return json::list(std::array{estimate.value, estimate.low, estimate.high}, json::number);
}

std::string settings_json(const study::Settings& settings) {
    return json::list(settings, [](const study::Setting& setting) {
        return fmt::format("[{},{}]", json::text(setting.name), json::text(setting.text));
    });
}

std::string outlier_json(const study::Outlier& outlier) {
    return json::object({{"value", json::number(outlier.value)}, {"replay", json::text(outlier.replay)}});
}

std::string metric_json(const study::MetricResult& metric, bool with_histogram) {
    const auto bin = [](const study::Bin& one) {
        return fmt::format("[{},{},{}]", json::number(one.low), json::number(one.high), one.count);
    };
    const auto count = [](const auto& one) { return fmt::format("[{},{}]", json::text(one.first), one.second); };
    constexpr std::array kinds{"number", "boolean", "text"};
    return json::object({{"name", json::text(metric.name)},
                         {"kind", json::text(kinds[static_cast<std::size_t>(metric.kind)])},
                         {"n", std::to_string(metric.n)},
                         {"mean", estimate_json(metric.mean)},
                         {"spread", json::list(std::array{metric.p5, metric.median, metric.p95}, json::number)},
                         {"lowest", outlier_json(metric.lowest)},
                         {"highest", outlier_json(metric.highest)},
                         {"bins", with_histogram ? json::list(metric.histogram, bin) : "[]"},
                         {"counts", json::list(metric.counts, count)}});
}

std::string goal_json(const study::GoalResult& goal) {
    return json::object({{"subject", json::text(goal.subject())},
                         {"target", json::text(goal.target)},
                         {"band", json::list(std::array{goal.low, goal.high}, json::number)},
                         {"estimate", estimate_json(goal.estimate)},
                         {"verdict", json::text(study::name_of(goal.verdict))}});
}

std::string points_json(std::span<const study::PointResult> points, bool with_histograms) {
    const auto metric = [&](const study::MetricResult& one) { return metric_json(one, with_histograms); };
    return json::list(points, [&](const study::PointResult& point) {
        return json::object({{"params", settings_json(point.params)},
                             {"runs", std::to_string(point.runs)},
                             {"errors", std::to_string(point.errors)},
                             {"failures", std::to_string(point.failures)},
                             {"metrics", json::list(point.metrics, metric)},
                             {"goals", json::list(point.goals, goal_json)}});
    });
}

std::string incident_json(const study::Incident& incident) {
    const Location where = incident.sources->locate(incident.diagnostic.span);
    return json::object(
        {{"runs", std::to_string(incident.runs)},
         {"message", json::text(fmt::format("{}:{}: {}", where.path, where.line, incident.diagnostic.message))},
         {"replay", json::text(incident.replay)}});
}

std::string search_json(const study::TuneResult& result) {
    const auto round = [](const study::Round& one) {
        return json::object({{"runs", std::to_string(one.runs)},
                             {"best", settings_json(one.best)},
                             {"goals", json::list(one.goals, estimate_json)}});
    };
    const auto influence = [](const study::Influence& one) {
        return json::object({{"param", json::text(one.param)},
                             {"from", json::text(one.from.text)},
                             {"to", json::text(one.to.text)},
                             {"changes", json::list(one.changes, json::number)},
                             {"share", json::number(one.share)},
                             {"matters", json::boolean(one.matters)}});
    };
    constexpr std::array endings{"met", "outOfReach", "outOfBudget"};
    return json::object({{"ending", json::text(endings[static_cast<std::size_t>(result.ending)])},
                         {"runs", std::to_string(result.runs)},
                         {"defaults", settings_json(result.defaults)},
                         {"atLimits", json::list(result.at_limits, json::text)},
                         {"rounds", json::list(result.rounds, round)},
                         {"influences", json::list(result.influences, influence)},
                         {"replay", json::text(result.replay)}});
}

template <class Result>
std::string page(const Result& result, const std::string& points, const std::string& search, const std::string& loss) {
    return make_page("study", result.scenario,
                     json::object({{"title", json::text(result.scenario)},
                                   {"status", std::to_string(static_cast<int>(result.status))},
                                   {"seeds", json::text(result.seeds)},
                                   {"points", points},
                                   {"incidents", json::list(result.incidents, incident_json)},
                                   {"search", search},
                                   {"loss", json::text(loss)}}));
}

}  // namespace

std::string study_report(const study::SweepResult& result) {
    const std::size_t metrics = std::max<std::size_t>(1, result.points.front().metrics.size());
    const std::size_t shown = std::clamp<std::size_t>(most_metric_results / metrics, 1, result.points.size());
    const bool with_histograms = shown * metrics <= most_histograms;
    std::string loss = with_histograms ? "" : "Histograms are left out.";
    if (shown < result.points.size())
        loss += fmt::format(" Only the first {} of {} points are shown.", shown, result.points.size());
    return page(result, points_json(std::span(result.points).first(shown), with_histograms), "null", loss);
}

std::string study_report(const study::TuneResult& result) {
    return page(result, points_json({&result.answer, 1}, true), search_json(result), "");
}

}  // namespace cbp::view
