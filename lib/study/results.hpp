// What `sweep` and `tune` find, as plain data. A number that does not exist is NaN.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "study/runs.hpp"
#include "study/statistics.hpp"
#include "verify/status.hpp"

namespace cbp::study {

enum class Verdict { pass, undecided, fail };

struct GoalResult {
    std::string statistic;  // `mean`, `p90`
    std::string metric;
    std::string where;       // a metric, or empty
    std::string target;      // `0.6 +- 0.03`, `at least 20`, `minimize`
    double low = -infinity;  // the values that meet it
    double high = infinity;
    std::uint64_t n = 0;
    Estimate estimate;
    Verdict verdict = Verdict::undecided;

    // `median seconds where won`
    std::string subject() const { return statistic + " " + metric + (where.empty() ? "" : " where " + where); }
};

struct Outlier {
    double value = no_value;
    std::uint64_t seed = 0;
    std::string replay;  // a command; empty if no run gave a value
};

struct MetricResult {
    std::string name;
    Column::Kind kind = Column::Kind::number;
    std::uint64_t n = 0;  // the runs in which it has a value

    // Of a number or a bool.
    double sum = 0;
    Estimate mean;
    double stddev = no_value;
    double p5 = no_value, p25 = no_value, median = no_value, p75 = no_value, p95 = no_value;
    Outlier lowest, highest;
    std::vector<Bin> histogram;
    std::optional<Estimate> difference;  // the mean of this point's value less the first point's, seed by seed

    // Of a text: the commonest values first.
    std::vector<std::pair<std::string, std::uint64_t>> counts;
};

struct PointResult {
    Settings params;
    std::uint64_t runs = 0;      // all of them
    std::uint64_t errors = 0;    // stopped, and so in no statistic
    std::uint64_t failures = 0;  // broke an `always` or a `never`
    std::vector<MetricResult> metrics;
    std::vector<GoalResult> goals;
};

// The runs that broke one expectation, or stopped at one place, and the first of them.
struct Incident {
    bool stopped = false;
    std::uint64_t runs = 0;
    Settings params;
    std::uint64_t seed = 0;
    Diagnostic diagnostic;  // as `run` gives it
    std::shared_ptr<const Sources> sources;
    std::string replay;
};

struct SweepResult {
    std::string scenario;  // its name, or else its path
    std::string seeds;     // `1..1000`
    std::vector<PointResult> points;
    std::vector<Incident> incidents;
    verify::Status status = verify::Status::passed;
};

// One step of the search, and what it then took for the best answer.
struct Round {
    std::uint64_t runs = 0;  // of the search so far
    std::size_t candidates = 0;
    Settings best;
    std::vector<Estimate> goals;  // as the model predicts them there
    double chance = 0;            // that it meets them all
};

// What moving one param does to the goals, with the others at the answer.
struct Influence {
    std::string param;
    Setting from, to;
    std::vector<double> changes;  // for each goal
    double share = 0;             // of all params' changes, each measured against its goal's tolerance
    bool matters = false;         // some change is more than noise
};

struct TuneResult {
    enum class Ending {
        met,
        out_of_reach,  // no params in the ranges meet the goals; these come closest
        out_of_budget,
    };

    std::string scenario;
    Ending ending = Ending::out_of_budget;
    bool has_budget_left = false;         // so that more would change nothing
    std::uint64_t runs = 0;               // that steered the search
    std::uint64_t confirmation_runs = 0;  // made once the answer was fixed
    Settings defaults;
    PointResult answer;                  // on fresh seeds only
    std::string seeds;                   // those seeds
    std::string replay;                  // the `sweep` command that gives `answer`
    std::vector<std::string> at_limits;  // params that are at an end of their range
    std::vector<Round> rounds;
    std::vector<Influence> influences;  // the strongest first
    std::vector<Incident> incidents;    // of any candidate
    verify::Status status = verify::Status::no_verdict;
};

}  // namespace cbp::study
