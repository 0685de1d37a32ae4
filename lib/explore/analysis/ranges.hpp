// What is known of a Flow's numbers without running anything.
#pragma once

#include <optional>
#include <vector>

#include "explore/analysis/flow.hpp"

namespace cbp::explore {

struct Range {
    double low = 0;
    double high = 0;
};

class Ranges {
public:
    explicit Ranges(const Flow& flow);

    // Nothing if the node has no bounds that can be worked out.
    std::optional<Range> of(Id node) { return find(node, 0); }

    // Whether the result of a Flow::Hazard could be an error. Adding up ordinary numbers is taken to be safe, since
    // no run is long enough for that to overflow.
    bool can_fault(Id node);

private:
    std::optional<Range> find(Id node, unsigned depth);
    std::optional<Range> calculate(const Flow::Node& node, unsigned depth);
    bool feeds_back(Id operand, Id result) const { return loops_[operand] == loops_[result]; }
    bool can_explode(Id node);
    bool is_never_negative(Id node);

    const Flow& flow_;
    std::vector<std::optional<Range>> known_;
    std::vector<bool> asked_;
    std::vector<Id> loops_;  // the same for values that are made from each other
};

}  // namespace cbp::explore
