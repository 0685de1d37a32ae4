// Gathers runs into results.
#pragma once

#include <map>

#include "study/goals.hpp"

namespace cbp::study {

// The runs of one point. The subject and the goals must outlive it.
class Tally {
public:
    Tally(const Subject& subject, const std::vector<Goal>& goals, Settings params);

    void add(const Record& record);

    const Settings& params() const { return counted_.params; }
    std::uint64_t runs() const { return counted_.runs; }
    std::uint64_t troubled_runs() const { return counted_.errors + counted_.failures; }
    // The values that a goal judges.
    Distribution values_of(std::size_t goal) const;
    PointResult result() const;

private:
    struct Metric {
        Sample sample;
        Outlier lowest{infinity}, highest{-infinity};
        std::map<std::string, std::uint64_t> texts;
        std::uint64_t text_count = 0;
    };

    MetricResult result_of(std::size_t column) const;

    const Subject& subject_;
    const std::vector<Goal>& goals_;
    PointResult counted_;
    std::vector<Metric> metrics_;
    std::vector<Sample> narrowed_;  // by goal; used by those with a `where`
};

// The runs that went wrong, by cause.
class Incidents {
public:
    void add(const Record& record, const Settings& params);
    // Replays the first run of each cause, for its message.
    std::vector<Incident> explain(const Subject& subject) const;

private:
    std::map<Trouble, std::size_t> places_;
    std::vector<Incident> list_;
};

// Stopped on an error, failed, undecided or passed: the first that applies.
verify::Status status_of(const std::vector<PointResult>& points);

}  // namespace cbp::study
