// Shows the result of a comparison.
#pragma once

#include <string>

#include "base/source.hpp"
#include "trace/diff/result.hpp"

namespace cbp::trace {
class Spool;
}

namespace cbp::trace::diff {

// The run that a side was read from, if any. With it, the diverging event is shown with its chain of causes.
struct Run {
    const Spool* spool = nullptr;
    const Sources* sources = nullptr;
};

// Ends with a newline. Long lines are clipped around their first difference.
std::string render_text(const Result& result, const Sides<Run>& runs = {}, bool colour = false);

// One JSON object, on one line with no newline. docs/traces.md lists its keys.
std::string render_json(const Result& result, const Sides<Run>& runs = {});

}  // namespace cbp::trace::diff
