// The limits of `sweep` and `tune`. docs/limits.md lists them for users.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cbp::limits {

constexpr std::size_t sweep_points = 100'000;  // each has results to keep and print
constexpr std::uint64_t study_runs = 1'000'000'000'000;
constexpr std::size_t distinct_values = 2'000'000;  // kept exactly, shared among the metrics of one point
constexpr std::size_t distinct_texts = 100;         // counted for one text metric
constexpr std::size_t paired_values = 5'000'000;    // of the first point, kept for the differences from it
constexpr std::size_t tuned_params = 64;
// Fitting the tuner's models takes time with the cube of the candidates, in every round.
constexpr std::size_t tuner_candidates = 400;
constexpr std::size_t tuner_rounds = 80;
constexpr std::uint64_t tuner_seed = 1'000'000;

}  // namespace cbp::limits
