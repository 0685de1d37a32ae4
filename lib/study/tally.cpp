#include "study/tally.hpp"

#include <algorithm>
#include <cmath>

#include "engine/run.hpp"
#include "study/limits.hpp"
#include "study/worlds.hpp"

namespace cbp::study {
namespace {

constexpr std::size_t histogram_bins = 24;

void explain_incident(const Subject& subject, Incident& incident) {
    incident.replay = subject.replay_command(incident.params, incident.seed);
    const auto compiled = subject.compile_alone(subject.with_population(incident.params, incident.seed));
    incident.sources = {compiled, &compiled->sources};
    engine::Run run(compiled, {.seed = incident.seed});
    const sim::Outcome& outcome = run.finish();
    const auto broken = std::ranges::find_if(outcome.failures,
                                             [&](const sim::Failure& one) { return breaks_invariant(*compiled, one); });
    if (outcome.fault) {
        incident.diagnostic = engine::diagnostic_of(*outcome.fault);
    } else if (broken != outcome.failures.end()) {
        incident.diagnostic = engine::diagnostic_of(*broken, compiled->program);
    }
}

}  // namespace

Tally::Tally(const Subject& subject, const std::vector<Goal>& goals, Settings params)
    : subject_(subject), goals_(goals), counted_{std::move(params)} {
    std::size_t samples = subject.columns().size();
    for (const Goal& goal : goals) samples += goal.where ? 1 : 0;
    const Sample empty(limits::distinct_values / std::max(samples, std::size_t{1}));
    metrics_.assign(subject.columns().size(), {empty});
    narrowed_.assign(goals.size(), empty);
}

void Tally::add(const Record& record) {
    ++counted_.runs;
    if (record.trouble != 0) ++(record.stopped() ? counted_.errors : counted_.failures);
    for (std::size_t column = 0; column < metrics_.size(); ++column) {
        const double value = record.values[column];
        Metric& metric = metrics_[column];
        if (std::isnan(value)) continue;
        if (subject_.columns()[column].kind == Column::Kind::text) {
            ++metric.text_count;
            const std::string& text = record.text(column);
            if (metric.texts.size() < limits::distinct_texts || metric.texts.contains(text)) ++metric.texts[text];
            continue;
        }
        metric.sample.add(value);
        if (value < metric.lowest.value) metric.lowest = {value, record.seed};
        if (value > metric.highest.value) metric.highest = {value, record.seed};
    }
    for (std::size_t place = 0; place < goals_.size(); ++place) {
        const Goal& goal = goals_[place];
        const bool counts = goal.where && !std::isnan(record.values[*goal.where]) && record.values[*goal.where] != 0;
        if (counts && !std::isnan(record.values[goal.column])) narrowed_[place].add(record.values[goal.column]);
    }
}

Distribution Tally::values_of(std::size_t goal) const {
    return (goals_[goal].where ? narrowed_[goal] : metrics_[goals_[goal].column].sample).distribution();
}

MetricResult Tally::result_of(std::size_t column) const {
    const Metric& metric = metrics_[column];
    MetricResult result{subject_.columns()[column].name, subject_.columns()[column].kind, metric.text_count};
    result.counts.assign(metric.texts.begin(), metric.texts.end());
    std::ranges::sort(result.counts, [](const auto& a, const auto& b) {
        return std::tie(b.second, a.first) < std::tie(a.second, b.first);
    });
    const Distribution values = metric.sample.distribution();
    if (values.moments().count() == 0) return result;

    const auto outlier = [&](const Outlier& run) {
        return Outlier{run.value, run.seed, subject_.replay_command(params(), run.seed)};
    };
    result.n = values.moments().count();
    result.sum = values.moments().sum();
    result.mean = values.mean();
    result.stddev = values.moments().stddev();
    result.p5 = values.quantile(0.05).value;
    result.p25 = values.quantile(0.25).value;
    result.median = values.quantile(0.5).value;
    result.p75 = values.quantile(0.75).value;
    result.p95 = values.quantile(0.95).value;
    result.lowest = outlier(metric.lowest);
    result.highest = outlier(metric.highest);
    result.histogram = values.histogram(histogram_bins);
    return result;
}

PointResult Tally::result() const {
    PointResult result = counted_;
    for (std::size_t column = 0; column < metrics_.size(); ++column) result.metrics.push_back(result_of(column));
    for (std::size_t goal = 0; goal < goals_.size(); ++goal)
        result.goals.push_back(goals_[goal].judge(values_of(goal)));
    return result;
}

void Incidents::add(const Record& record, const Settings& params) {
    if (record.trouble == 0) return;
    const auto [found, is_new] = places_.try_emplace(record.trouble, list_.size());
    if (is_new) list_.push_back({record.stopped(), 0, params, record.seed});
    ++list_[found->second].runs;
}

std::vector<Incident> Incidents::explain(const Subject& subject) const {
    std::vector<Incident> incidents = list_;
    for (Incident& incident : incidents) explain_incident(subject, incident);
    return incidents;
}

verify::Status status_of(const std::vector<PointResult>& points) {
    Verdict worst = Verdict::pass;
    for (const PointResult& point : points) {
        if (point.errors != 0) return verify::Status::stopped;
        if (point.failures != 0) worst = Verdict::fail;
        for (const GoalResult& goal : point.goals) worst = std::max(worst, goal.verdict);
    }
    if (worst == Verdict::undecided) return verify::Status::no_verdict;
    return worst == Verdict::pass ? verify::Status::passed : verify::Status::failed;
}

}  // namespace cbp::study
