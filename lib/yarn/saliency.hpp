// The code that picks one of a line group or a node group.
#pragma once

#include <span>

#include "yarn/memory.hpp"
#include "yarn/saliency_kind.hpp"

namespace cbp::yarn {

struct Candidate {
    Span span;
    ExprPtr holds;  // null if it always does
    std::span<const Condition> conditions;
};

struct Pick {
    struct Outcome {
        ExprPtr when;        // the first that holds is picked; null if it always does
        syntax::Block body;  // remembers that
    };
    syntax::Block preparation;
    std::vector<Outcome> outcomes;  // one for each candidate
};

Pick pick_among(const std::vector<Candidate>& candidates, Saliency saliency, Memory& memory);

}  // namespace cbp::yarn
