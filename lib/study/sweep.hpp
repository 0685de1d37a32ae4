// Runs every point of a grid under the same seeds.
#pragma once

#include "study/results.hpp"
#include "study/runner.hpp"

namespace cbp::study {

struct SweepPlan {
    std::vector<Settings> points;  // at least one
    std::vector<SeedRange> seeds;
    std::string csv;  // a path, or empty for none
};

SweepResult sweep(const Subject& subject, const SweepPlan& plan, Resources resources);

}  // namespace cbp::study
