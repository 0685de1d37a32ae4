// Searches the params that have ranges for values that meet the goals, and confirms them on fresh seeds.
#pragma once

#include "study/results.hpp"
#include "study/runner.hpp"

namespace cbp::study {

struct TunePlan {
    std::uint64_t budget = 200'000;  // runs of every kind; at least 1
    std::uint64_t seed = 1;          // decides the candidates and their seeds; at most limits::tuner_seed
};

TuneResult tune(const Subject& subject, const TunePlan& plan, Resources resources);

}  // namespace cbp::study
