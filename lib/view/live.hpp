// The report's page as a viewer of a server's simulations. It asks for one moment after another and keeps the history
// itself, so a viewer costs a simulation nothing between requests.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace cbp {
class Simulation;
}

namespace cbp::view {

std::string live_page();

// JSON: the present moment, with the events after an id. Without an id it has them all, and the scenario too.
// `state` and `dialogue` are JSON that the page gets with it.
std::string live_moment(const Simulation& simulation, std::optional<std::uint64_t> after, const std::string& state,
                        const std::string& dialogue);

}  // namespace cbp::view
