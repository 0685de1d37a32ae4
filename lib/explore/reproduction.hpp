// From a lead to a scenario that fails.
#pragma once

#include "explore/explore.hpp"
#include "explore/search/lead.hpp"

namespace cbp::explore {

// Writes the scenario, loads it from that text and runs it as `cbp-sim run` would. Gives nothing unless the run
// fails as the lead says.
std::optional<Fault> reproduce(Player& player, Lead lead, const Options& options);

}  // namespace cbp::explore
