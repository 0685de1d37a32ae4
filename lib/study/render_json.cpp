#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"
#include "study/render.hpp"
#include "verify/quoting.hpp"

namespace cbp::study {
namespace {

using verify::json_list;
using verify::json_text;

std::string number(double value) { return std::isfinite(value) ? number_text(value) : "null"; }

std::string interval(const Estimate& estimate) {
    return fmt::format("[{},{}]", number(estimate.low), number(estimate.high));
}

template <class Items, class Render>
std::string json_object(const Items& items, Render render_member) {
    std::string json = json_list(items, render_member);
    json.front() = '{';
    json.back() = '}';
    return json;
}

std::string value_json(const Setting& setting) {
    if (setting.number) return number(*setting.number);
    return setting.text == "true" || setting.text == "false" ? setting.text : json_text(setting.text);
}

std::string settings_json(const Settings& settings) {
    return json_object(settings, [](const Setting& one) { return json_text(one.name) + ":" + value_json(one); });
}

std::string metric_json(const MetricResult& metric) {
    std::string json = fmt::format(R"({}:{{"n":{},)", json_text(metric.name), metric.n);
    if (metric.kind == Column::Kind::text) {
        const auto count = [](const auto& one) { return fmt::format("{}:{}", json_text(one.first), one.second); };
        return json + R"("counts":)" + json_object(metric.counts, count) + "}";
    }
    json += fmt::format(R"("sum":{},"mean":{},"stddev":{},"ci95":{},"median":{},"min":{},"max":{},)",
                        number(metric.sum), number(metric.mean.value), number(metric.stddev), interval(metric.mean),
                        number(metric.median), number(metric.lowest.value), number(metric.highest.value));
    json += fmt::format(R"("p5":{},"p25":{},"p75":{},"p95":{})", number(metric.p5), number(metric.p25),
                        number(metric.p75), number(metric.p95));
    if (metric.n != 0) json += fmt::format(R"(,"min_seed":{},"max_seed":{})", metric.lowest.seed, metric.highest.seed);
    if (const std::optional<Estimate>& difference = metric.difference)
        json +=
            fmt::format(R"(,"difference":{{"mean":{},"ci95":{}}})", number(difference->value), interval(*difference));
    return json + "}";
}

std::string goal_json(const GoalResult& goal) {
    return fmt::format(R"({{"statistic":{},"metric":{},"where":{},"target":{},"min":{},"max":{},"n":{},"value":{},)"
                       R"("ci95":{},"verdict":"{}","ok":{}}})",
                       json_text(goal.statistic), json_text(goal.metric),
                       goal.where.empty() ? "null" : json_text(goal.where), json_text(goal.target), number(goal.low),
                       number(goal.high), goal.n, number(goal.estimate.value), interval(goal.estimate),
                       name_of(goal.verdict), goal.verdict == Verdict::pass);
}

// Without the braces.
std::string findings_json(const PointResult& point) {
    return fmt::format(R"("errors":{},"failures":{},"goals":{},"metrics":{})", point.errors, point.failures,
                       json_list(point.goals, goal_json), json_object(point.metrics, metric_json));
}

std::string point_json(const PointResult& point) {
    return fmt::format(R"({{"params":{},"runs":{},{}}})", settings_json(point.params), point.runs,
                       findings_json(point));
}

std::string incident_json(const Incident& incident) {
    const Location where = incident.sources->locate(incident.diagnostic.span);
    return fmt::format(
        R"({{"kind":"{}","runs":{},"params":{},"seed":{},"file":{},"line":{},"column":{},"message":{},"replay":{}}})",
        incident.stopped ? "error" : "failure", incident.runs, settings_json(incident.params), incident.seed,
        json_text(where.path), where.line, where.column, json_text(incident.diagnostic.message),
        json_text(incident.replay));
}

std::string influence_json(const Influence& influence) {
    return fmt::format(R"({{"param":{},"from":{},"to":{},"changes":{},"share":{},"matters":{}}})",
                       json_text(influence.param), value_json(influence.from), value_json(influence.to),
                       json_list(influence.changes, number), number(influence.share), influence.matters);
}

std::string round_json(const Round& round) {
    return fmt::format(R"({{"runs":{},"best":{}}})", round.runs, settings_json(round.best));
}

const char* name_of(TuneResult::Ending ending) {
    using enum TuneResult::Ending;
    return ending == met ? "met" : ending == out_of_reach ? "out_of_reach" : "out_of_budget";
}

}  // namespace

const char* name_of(Verdict verdict) {
    return verdict == Verdict::pass ? "pass" : verdict == Verdict::fail ? "fail" : "undecided";
}

std::string render_json(const SweepResult& result) {
    return fmt::format(R"({{"ok":{},"seeds":{},"points":{},"incidents":{}}})", result.status == verify::Status::passed,
                       json_text(result.seeds), json_list(result.points, point_json),
                       json_list(result.incidents, incident_json));
}

std::string render_json(const TuneResult& result) {
    return fmt::format(R"({{"ok":{},"ending":"{}","params":{},"runs":{},"confirmation_runs":{},"rounds":{},)"
                       R"("seeds":{},{},"influences":{},"at_limits":{},"incidents":{},"replay":{}}})",
                       result.status == verify::Status::passed, name_of(result.ending),
                       settings_json(result.answer.params), result.runs, result.confirmation_runs,
                       json_list(result.rounds, round_json), json_text(result.seeds), findings_json(result.answer),
                       json_list(result.influences, influence_json), json_list(result.at_limits, json_text),
                       json_list(result.incidents, incident_json), json_text(result.replay));
}

}  // namespace cbp::study
