#include "study/sweep.hpp"

#include <fmt/format.h>

#include <cmath>

#include "study/csv.hpp"
#include "study/grid.hpp"
#include "study/limits.hpp"
#include "study/tally.hpp"

namespace cbp::study {
namespace {

// Each point's values less the first point's under the same seed. What the seeds have in common cancels, so the
// interval is narrower than those of the two means.
class PairedDifferences {
public:
    PairedDifferences(std::size_t width, std::uint64_t runs_a_point) : differences_(width) {
        first_.reserve(std::min(width * runs_a_point, std::uint64_t{limits::paired_values}));
    }

    void add_first(const Record& record) {
        if (first_.size() + record.values.size() <= limits::paired_values)
            first_.insert(first_.end(), record.values.begin(), record.values.end());
    }

    void add(const Record& record) {
        for (std::size_t column = 0; column < differences_.size() && next_ < first_.size(); ++column) {
            const double difference = record.values[column] - first_[next_++];
            if (!std::isnan(difference)) differences_[column].add(difference);
        }
    }

    void finish(PointResult& point) {
        next_ = 0;
        for (std::size_t column = 0; column < differences_.size(); ++column) {
            const Moments moments = std::exchange(differences_[column], {});
            MetricResult& metric = point.metrics[column];
            if (metric.kind != Column::Kind::text && moments.count() != 0) metric.difference = moments.mean();
        }
    }

private:
    std::vector<double> first_;
    std::size_t next_ = 0;
    std::vector<Moments> differences_;
};

}  // namespace

SweepResult sweep(const Subject& subject, const SweepPlan& plan, Resources resources) {
    std::uint64_t runs_a_point = 0;
    for (const SeedRange& range : plan.seeds) runs_a_point += range.count;
    if (runs_a_point > limits::study_runs / plan.points.size())
        throw BadRequest(fmt::format("this sweep has more runs than the limit of {}", limits::study_runs));
    Job job;
    for (const Settings& point : plan.points) {
        for (const SeedRange& range : plan.seeds) job.push_back({point, range});
    }

    const std::vector<Goal> goals = goals_of(subject);
    std::optional<CsvWriter> csv;
    if (!plan.csv.empty()) csv.emplace(plan.csv, subject, plan.points.front());
    SweepResult result{subject.title(), seeds_text(plan.seeds)};
    PairedDifferences differences(plan.points.size() > 1 ? subject.columns().size() : 0, runs_a_point);
    Incidents incidents;
    std::optional<Tally> tally;

    Runner runner(subject, std::move(resources), {fmt::format("sweep {}", hash_of(job))});
    runner.play(job, {"sweep"}, [&](const Record& record) {
        const Settings& params = job[record.series].settings;
        if (!tally) tally.emplace(subject, goals, params);
        tally->add(record);
        incidents.add(record, params);
        if (csv) csv->add(record, params);
        if (plan.points.size() > 1) result.points.empty() ? differences.add_first(record) : differences.add(record);
        if (tally->runs() < runs_a_point) return;
        differences.finish(result.points.emplace_back(tally->result()));
        tally.reset();
    });
    if (csv) csv->commit();
    result.incidents = incidents.explain(subject);
    result.status = status_of(result.points);
    return result;
}

}  // namespace cbp::study
