// Tells what one entity did in one tick, and why.
#pragma once

#include <cbp/scenario.hpp>

namespace cbp::verify {

std::string render_text(const Explanation& why, const Scenario& scenario);
std::string render_json(const Explanation& why, const Scenario& scenario);

}  // namespace cbp::verify
