// Random scenarios of the kind that is swept: a few fighters, whose states wait, regenerate and strike.
#pragma once

#include <cstdint>
#include <string>

namespace cbp::testing {

// Its runs differ in length, and its metrics change with nearly any slip. Most have the same entities throughout, and
// a few may stop on an error.
std::string generate_bout(std::uint64_t seed);

}  // namespace cbp::testing
