// The limits on what comes from outside. docs/limits.md lists them.
#pragma once

#include <cstddef>

namespace cbp::limits {

constexpr std::size_t fragment_bytes = std::size_t{64} << 10;  // of one expression or statement
constexpr std::size_t kept_fragments = 64;                     // compiled, for each scenario
constexpr std::size_t waiting_inputs = 100'000;
constexpr std::size_t recording_bytes = std::size_t{1} << 20;
constexpr std::size_t bytes_per_retained_event = 256;

}  // namespace cbp::limits
