// States often regenerate or drain one number, and wait for it to reach a level. A dispatch can do all of that in one
// pass over the column, before its arms run.
#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "compile/code/pools.hpp"

namespace cbp::compile {
namespace {

bool adds_constant(const program::Program& program, const Instruction& in) {
    return (in.op == Op::add || in.op == Op::subtract || in.op == Op::add_up_to || in.op == Op::subtract_down_to) &&
           in.out.place == Operand::Place::column && in.a == in.out && in.b.is_constant() &&
           std::abs(program.number(in.b)) < program::harmless_term && (!in.c || in.c.is_constant());
}

// Those that could as well come first in the arm.
std::map<Operand, Code::iterator> drifts_in(const program::Program& program, Code& arm) {
    std::map<Operand, Code::iterator> drifts;
    constexpr std::ptrdiff_t farthest = 8;
    for (auto node = arm.begin(); node != arm.end() && node - arm.begin() < farthest && is_simple(node->in); ++node) {
        const auto meddles = [column = node->in.out](const Node& earlier) {
            return reads(earlier.in, column) || may_alias(earlier.in.out, column);
        };
        if (adds_constant(program, node->in) && std::none_of(arm.begin(), node, meddles))
            drifts.emplace(node->in.out, node);
    }
    return drifts;
}

bool may_write(const Node& node, Operand column) {
    bool writes = node.in.op == Op::call || node.in.op == Op::write;
    for_each_result(node.in, [&](Operand out) { writes |= may_alias(out, column); });
    return writes || std::ranges::any_of(node.body, [&](const Node& inner) { return may_write(inner, column); });
}

// Gives the dispatch the first comparison of the column with a constant, from `node` on, if no lane that gets there can
// have changed the column.
bool take_level(Instruction& dispatch, Code& code, Code::iterator node, Operand column, Pools& pools) {
    for (; node != code.end(); ++node) {
        Instruction& in = node->in;
        if (in.op == Op::branch && take_level(dispatch, node->body, node->body.begin(), column, pools)) return true;
        if (in.op >= Op::less && in.op <= Op::greater_equal && in.a == column && in.b.is_constant()) break;
        const bool all_leave = in.op == Op::branch && !node->body.empty() && node->body.back().in.op == Op::leave;
        if (!all_leave && may_write(*node, column)) return false;
    }
    if (node == code.end()) return false;

    const Instruction test = node->in;
    const double level = pools.program.number(test.b);
    const bool is_exclusive = test.op == Op::greater || test.op == Op::less_equal;
    dispatch.b = pools.number(is_exclusive ? std::nextafter(level, std::numeric_limits<double>::infinity()) : level);
    dispatch.outputs = {test.out};
    if (test.op == Op::less || test.op == Op::less_equal)
        node->in = {.op = Op::mask_not, .out = test.out, .a = test.out};
    else
        code.erase(node);
    return true;
}

}  // namespace

void take_drift(Node& dispatch, Pools& pools) {
    std::vector<std::map<Operand, Code::iterator>> drifts;  // by arm
    std::map<Operand, int> arms_changing;
    for (Node& arm : dispatch.body) {
        for (const auto& [column, node] : drifts.emplace_back(drifts_in(pools.program, arm.body)))
            ++arms_changing[column];
    }
    if (arms_changing.empty()) return;
    const auto [column, count] =
        *std::ranges::max_element(arms_changing, {}, [](const auto& entry) { return entry.second; });

    bool has_level = false;
    for (std::size_t arm = 0; arm < drifts.size() && !has_level; ++arm) {
        if (const auto drift = drifts[arm].find(column); drift != drifts[arm].end())
            has_level = take_level(dispatch.in, dispatch.body[arm].body, std::next(drift->second), column, pools);
    }
    if (count < 2 && !has_level) return;

    dispatch.in.out = column;
    for (std::size_t place = 0; place < drifts.size(); ++place) {
        const auto drift = drifts[place].find(column);
        if (drift == drifts[place].end()) continue;
        const Instruction& in = drift->second->in;
        const double step = pools.program.number(in.b);
        Node& arm = dispatch.body[place];
        arm.in.a = pools.number(in.op == Op::add || in.op == Op::add_up_to ? step : -step);
        (in.op == Op::add_up_to ? arm.in.c : arm.in.b) = in.c;
        arm.body.erase(drift->second);
    }
}

}  // namespace cbp::compile
