// Values that are known before the run, for tools that need them without running anything.
#pragma once

#include <optional>
#include <vector>

#include "model/scenario.hpp"

namespace cbp::compile {

// The value of each expression that is a constant number. The scenario must be one that compiles.
std::vector<std::optional<double>> evaluate(const model::Scenario& scenario, const Sources& sources,
                                            const std::vector<syntax::ExprPtr>& expressions);

}  // namespace cbp::compile
