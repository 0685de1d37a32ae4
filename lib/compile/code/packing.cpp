// Weighs running a body under a mask, over all lanes, against listing its lanes and packing them into a small frame.
#include <algorithm>

#include "compile/code/node.hpp"

namespace cbp::compile {
namespace {

// Roughly in nanoseconds, as measured with AVX-512.
struct Cost {
    double masked = 0;  // for each thousand lanes of the frame
    double packed = 0;  // for each lane that runs it
};
constexpr Cost listing{12, 0.15};

Cost cost_of(const Instruction& in) {
    constexpr double scattered_access = 0.25;
    Cost cost;
    const auto count_access = [&](Operand operand) { cost.packed += operand.is_stored() ? scattered_access : 0; };
    for_each_use(in, count_access);
    for_each_result(in, count_access);
    switch (in.op) {
    case Op::mask_and:
    case Op::mask_or:
    case Op::mask_not:
    case Op::mask_move:
    case Op::keep:
    case Op::leave: return {2, 0.1};
    case Op::branch:
    case Op::scope: return {6, 0.1};
    case Op::dispatch: return {40, 1};
    case Op::in_range:
    case Op::set_small: return {12, 0.4};
    case Op::draw:
    case Op::chance: return {90, 0.9};
    case Op::query: return {150, 2};
    case Op::call:
    case Op::repeat: return {300, 3};
    // Either way it goes lane by lane, but a sparse mask is slow to walk.
    default: return goes_by_lane(in.op) ? Cost{60, 0} : Cost{40, cost.packed + 0.05};
    }
}

}  // namespace

std::uint8_t sparseness_of(const Code& body) {
    double saved = -listing.masked;
    double spent = listing.packed;
    for (const Node& node : body) {
        const Cost cost = cost_of(node.in);
        saved += cost.masked;
        spent += cost.packed;
    }
    return static_cast<std::uint8_t>(std::clamp(1000 * spent / std::max(saved, 1.0), 2.0, 255.0));
}

}  // namespace cbp::compile
