// The sentences of the text report.
#pragma once

#include <string>
#include <string_view>

#include "trace/diff/result.hpp"

namespace cbp::trace::diff {

std::string describe_verdict(const Result& result);
std::string describe_totals(const Result& result);
std::string describe_entity(const EntitySummary& entity, const Sides<std::string>& names);

// Fit for a terminal: control characters are spelled out, and long text is cut down to the part around byte `focus`.
std::string clip(std::string_view text, std::size_t focus = 0);

}  // namespace cbp::trace::diff
