// Needs spread backwards from what is observed. Wherever no rule here applies, everything is needed.
#include "explore/analysis/needs.hpp"

#include <algorithm>
#include <cmath>

namespace cbp::explore {
namespace {

using program::Op;
using Kind = Flow::Node::Kind;

// A need that keeps rising is going round a loop.
constexpr unsigned most_raises = 1000;

// Whether `a op b` is the same for a == b as for every larger a.
bool settles_at_equal(Op op) { return op == Op::less || op == Op::greater_equal; }

bool is_plain_comparison(Op op) {
    return (op >= Op::less && op <= Op::greater_equal) || op == Op::equal || op == Op::not_equal;
}

}  // namespace

Needs::Needs(const Flow& flow, double duration)
    : flow_(flow),
      duration_(duration),
      ranges_(flow),
      needs_(flow.nodes.size(), nothing),
      clocks_(flow.nodes.size(), no_id),
      raises_(flow.nodes.size()) {
    find_instants();
    for (const Id node : flow.observed) need_value(node, everything);
    for (const auto [result, reached] : flow.hazards) {
        if (!ranges_.can_fault(result)) continue;
        need_value(result, everything);
        need_value(reached, everything);
    }
    spread();
    if (std::ranges::none_of(flow.timed, [&](Id node) { return matters(node); })) return;
    for (const Id node : flow.pace) need_value(node, everything);
    spread();
}

void Needs::find_instants() {
    std::vector<std::vector<Id>> heirs(flow_.nodes.size());
    std::vector<Id> found;
    for (Id id = 0; id < flow_.nodes.size(); ++id) {
        const Flow::Node& node = flow_.nodes[id];
        if (node.kind == Kind::clock) found.push_back(clocks_[id] = id);
        if (node.kind != Kind::join && (node.kind != Kind::operation || node.op != Op::add)) continue;
        for (const Id operand : node.operands) heirs[operand].push_back(id);
    }
    for (std::size_t next = 0; next < found.size(); ++next) {
        for (const Id heir : heirs[found[next]]) {
            if (is_instant(heir)) continue;
            clocks_[heir] = clocks_[found[next]];
            found.push_back(heir);
        }
    }
}

void Needs::raise(Id node, double need) {
    if (need <= needs_[node]) return;
    needs_[node] = need;
    if (++raises_[node] > most_raises) needs_[node] = everything;
    pending_.push_back(node);
}

// An instant's own value is its age and its clock together.
void Needs::need_value(Id node, double need) {
    if (!is_instant(node) || is_clock(node)) return raise(node, need);
    raise(node, everything);
    raise(clocks_[node], everything);
}

// A clock's own age is always 0, so none of its value is needed for that.
void Needs::need_age(Id instant, double need) {
    raise(clocks_[instant], 0);
    if (!is_clock(instant)) raise(instant, need);
}

void Needs::spread() {
    while (!pending_.empty()) {
        const Id id = pending_.back();
        pending_.pop_back();
        const Flow::Node& node = flow_.nodes[id];
        for (const Id condition : node.conditions) need_value(condition, everything);
        if (is_instant(id)) {
            spread_from_instant(id);
        } else if (node.kind == Kind::join) {
            for (const Id operand : node.operands) raise(operand, needs_[id]);
        } else if (node.kind != Kind::operation ||
                   !(is_plain_comparison(node.op) ? spread_from_comparison(node)
                                                  : spread_from_arithmetic(node, needs_[id]))) {
            for (const Id operand : node.operands) need_value(operand, everything);
        }
    }
}

void Needs::spread_from_instant(Id id) {
    const Flow::Node& node = flow_.nodes[id];
    const Id clock = clocks_[id];
    if (node.kind == Kind::join) {
        for (const Id operand : node.operands) {
            if (clocks_[operand] == clock) {
                need_age(operand, needs_[id]);
                continue;
            }
            // A fixed tick, such as a first value of 0, has an age that only the clock can tell.
            const std::optional<Range> fixed = ranges_.of(operand);
            need_value(operand, everything);
            raise(clock, fixed ? fixed->high + needs_[id] : everything);
        }
    } else if (node.kind == Kind::operation) {
        const bool first = clocks_[node.operands[0]] == clock;
        const Id offset = node.operands[first ? 1 : 0];
        const std::optional<Range> ticks = ranges_.of(offset);
        need_age(node.operands[first ? 0 : 1],
                 ticks ? std::max(of_a_deadline + 1, needs_[id] + ticks->high) : everything);
        need_value(offset, everything);
    }
}

bool Needs::spread_from_comparison(const Flow::Node& node) {
    for (const bool swapped : {false, true}) {
        const Id subject = node.operands[swapped ? 1 : 0];
        const Id other = node.operands[swapped ? 0 : 1];
        const bool settles = settles_at_equal(swapped ? program::mirrored(node.op) : node.op);
        if (is_clock(subject) && clocks_[other] == subject) {
            need_age(other, settles ? 0 : of_a_deadline);
            return true;
        }
        const std::optional<Range> bound = ranges_.of(other);
        if (!bound || flow_.nodes[subject].kind == Kind::constant) continue;
        if (is_clock(subject) && bound->low == duration_) return true;
        need_value(subject, settles ? bound->high : std::nextafter(bound->high, everything));
        need_value(other, everything);
        return true;
    }
    return false;
}

bool Needs::spread_from_arithmetic(const Flow::Node& node, double need) {
    const Id a = node.operands.front();
    const Id b = node.operands.back();
    if (node.op == Op::subtract && is_clock(a) && clocks_[b] == a) {
        need_age(b, std::max(need, of_a_deadline + 1));
        return true;
    }
    const auto is_at_least = [&](Id operand, double least) {
        const std::optional<Range> range = ranges_.of(operand);
        return range && range->low >= least;
    };
    // A count that has passed its need stays past it.
    if (node.op == Op::add && (is_at_least(b, 0) || is_at_least(a, 0))) {
        need_value(is_at_least(b, 0) ? a : b, need);
        need_value(is_at_least(b, 0) ? b : a, everything);
        return true;
    }
    // Ticks become seconds. One more tick covers the rounding.
    if (node.op == Op::divide && flow_.nodes[b].kind == Kind::constant && flow_.nodes[b].constant > 0) {
        need_value(a, need * flow_.nodes[b].constant + 1);
        return true;
    }
    return false;
}

}  // namespace cbp::explore
