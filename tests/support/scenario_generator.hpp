// Random scenarios, for testing that no setting of the engine changes a result.
#pragma once

#include <cstdint>
#include <string>

namespace cbp::testing {

// The YAML of a valid scenario without expectations. A seed gives the same text with any compiler.
//
// The scenario's `description` names its flavour. About one in five is `independent`: no entity affects or reads
// another. The rest are `interacting`. In about one in ten `, hazardous` follows, and only those may stop on an error.
std::string generate_scenario(std::uint64_t seed);

// How many to try. CBP_SCENARIOS=1000 looks further.
std::uint64_t scenarios_wanted(std::uint64_t usually);

}  // namespace cbp::testing
