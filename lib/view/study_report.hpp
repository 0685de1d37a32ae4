// The pages that show what `sweep` and `tune` found.
#pragma once

#include <string>

#include "study/results.hpp"

namespace cbp::view {

// Of all points together. Past the first, a sweep's page has no histograms; past the second, only its first points.
constexpr std::size_t most_histograms = 5'000;
constexpr std::size_t most_metric_results = 30'000;

std::string study_report(const study::SweepResult& result);
std::string study_report(const study::TuneResult& result);

}  // namespace cbp::view
