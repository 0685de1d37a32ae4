#include "explore/analysis/ranges.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace cbp::explore {
namespace {

using program::Op;
using Kind = Flow::Node::Kind;

constexpr unsigned deepest = 200;
constexpr double largest_ordinary = 1e30;

void widen(std::optional<Range>& range, double value) {
    range = range ? Range{std::min(range->low, value), std::max(range->high, value)} : Range{value, value};
}

double magnitude(Range range) { return std::max(-range.low, range.high); }
bool has_zero(std::optional<Range> range) { return !range || (range->low <= 0 && range->high >= 0); }

// These are least and greatest where their operands are.
bool is_monotonic(Op op) {
    return op == Op::add || op == Op::subtract || op == Op::multiply || op == Op::divide || op == Op::negate ||
           op == Op::min || op == Op::max || op == Op::floor || op == Op::ceil || op == Op::round || op == Op::wait;
}

// A truth value carries no size.
std::span<const Id> ingredients(const Flow::Node& node) {
    return node.kind == Kind::operation && is_comparison(node.op) ? std::span<const Id>() : node.operands;
}

// The strongly connected components, by Kosaraju's two passes.
std::vector<Id> find_loops(const std::vector<Flow::Node>& nodes) {
    std::vector<std::vector<Id>> users(nodes.size());
    std::vector<bool> seen(nodes.size());
    std::vector<Id> finished;
    std::vector<std::pair<Id, std::size_t>> path;
    const auto visit = [&](Id node) {
        if (!seen[node]) path.emplace_back(node, 0);
        seen[node] = true;
    };
    for (Id root = 0; root < nodes.size(); ++root) {
        for (visit(root); !path.empty();) {
            const Id node = path.back().first;
            const std::size_t next = path.back().second++;
            if (const std::span<const Id> operands = ingredients(nodes[node]); next < operands.size()) {
                users[operands[next]].push_back(node);
                visit(operands[next]);
            } else {
                finished.push_back(node);
                path.pop_back();
            }
        }
    }

    std::vector<Id> loops(nodes.size(), no_id);
    for (std::vector<Id> pending; !finished.empty(); finished.pop_back()) {
        for (pending.push_back(finished.back()); !pending.empty();) {
            const Id node = pending.back();
            pending.pop_back();
            if (loops[node] != no_id) continue;
            loops[node] = finished.back();
            pending.insert(pending.end(), users[node].begin(), users[node].end());
        }
    }
    return loops;
}

}  // namespace

Ranges::Ranges(const Flow& flow)
    : flow_(flow), known_(flow.nodes.size()), asked_(flow.nodes.size()), loops_(find_loops(flow.nodes)) {}

// A node that is met again on the way to its own range has none.
std::optional<Range> Ranges::find(Id node, unsigned depth) {
    if (!asked_[node] && depth < deepest) {
        asked_[node] = true;
        known_[node] = calculate(flow_.nodes[node], depth + 1);
    }
    return known_[node];
}

std::optional<Range> Ranges::calculate(const Flow::Node& node, unsigned depth) {
    if (node.kind == Kind::constant) return Range{node.constant, node.constant};
    if (node.op == Op::draw) return Range{0, 1};
    if (node.kind != Kind::join && (node.kind != Kind::operation || !is_monotonic(node.op))) return std::nullopt;
    std::vector<Range> operands;
    for (const Id operand : node.operands) {
        const std::optional<Range> range = find(operand, depth);
        if (!range) return std::nullopt;
        operands.push_back(*range);
    }

    std::optional<Range> range;
    if (node.kind == Kind::join) {
        if (node.starts_at_zero) widen(range, 0);
        for (const Range operand : operands) {
            widen(range, operand.low);
            widen(range, operand.high);
        }
        return range;
    }
    if (node.op == Op::divide && has_zero(operands.back())) return std::nullopt;
    for (const double a : {operands.front().low, operands.front().high}) {
        for (const double b : {operands.back().low, operands.back().high})
            widen(range, program::calculate(node.op, a, b, 0));
    }
    return range && std::isfinite(magnitude(*range)) ? range : std::nullopt;
}

// Whether it has a huge operand, or can grow by a factor each time round a loop.
bool Ranges::can_explode(Id node) {
    const Flow::Node& result = flow_.nodes[node];
    std::size_t fed_back = 0;
    bool shrinks = false;
    for (const Id operand : result.operands) {
        const std::optional<Range> range = of(operand);
        if (range && magnitude(*range) > largest_ordinary) return true;
        if (!range && feeds_back(operand, node)) ++fed_back;
        if (range && result.op == Op::multiply) shrinks |= magnitude(*range) <= 1;
        if (range && result.op == Op::divide) shrinks |= range->low >= 1 || range->high <= -1;
    }
    const bool scales = result.op == Op::multiply || result.op == Op::divide || result.op == Op::sum_of_squares ||
                        result.op == Op::wait;
    return fed_back > 1 || (fed_back == 1 && scales && !shrinks);
}

bool Ranges::is_never_negative(Id node) {
    const std::optional<Range> range = of(node);
    return range ? range->low >= 0 : flow_.nodes[node].op == Op::sum_of_squares || flow_.nodes[node].op == Op::abs;
}

bool Ranges::can_fault(Id node) {
    const Flow::Node& result = flow_.nodes[node];
    if (const std::optional<Range> range = of(node)) return magnitude(*range) > largest_ordinary;
    switch (result.op) {
    case Op::divide: return has_zero(of(result.operands[1])) || can_explode(node);
    case Op::modulo: return has_zero(of(result.operands[1]));
    case Op::sqrt: return !is_never_negative(result.operands[0]);
    case Op::divide_or_zero: return false;  // it divides a part of a vec by its length
    case Op::add:
    case Op::subtract:
    case Op::multiply:
    case Op::sum_of_squares:
    case Op::wait: return can_explode(node);
    case Op::format_single: return false;
    case Op::format: return std::ranges::any_of(result.operands, [&](Id part) { return feeds_back(part, node); });
    default: return true;
    }
}

}  // namespace cbp::explore
