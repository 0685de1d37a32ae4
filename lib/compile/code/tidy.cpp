#include <algorithm>
#include <utility>

#include "compile/code/node.hpp"

namespace cbp::compile {
namespace {

bool is_dead(const Node& node, const std::vector<Id>& uses) {
    if (has_body(node.in.op)) return node.body.empty() && node.in.op != Op::query;
    bool needed = !is_pure(node.in.op);
    for_each_result(node.in, [&](Operand result) { needed |= !result.is_register() || uses[result.index] != 0; });
    return !needed;
}

void mark_unused_parts(Instruction& read, const std::vector<Id>& uses) {
    read.low = 0;
    for (std::size_t part = 0; part < read.outputs.size(); ++part) {
        if (uses[read.outputs[part].index] == 0) read.low |= static_cast<std::uint16_t>(1U << part);
    }
}

// What follows it never runs.
Code::iterator find_leave(Code& code) {
    return std::ranges::find_if(code, [](const Node& node) { return node.in.op == Op::leave; });
}

// Lanes that reach the end of a scope leave it anyway.
void drop_last_leave(Code& code) {
    if (code.empty()) return;
    Node& last = code.back();
    if (const auto leave = find_leave(code); leave != code.end()) {
        code.erase(leave, code.end());
    } else if (last.in.op == Op::branch) {
        drop_last_leave(last.body);
    } else if (last.in.op == Op::dispatch) {
        for (Node& arm : last.body) drop_last_leave(arm.body);
    }
}

enum class Truth : std::uint8_t { unknown, holds, may_change };

void append_unless_tested(Code code, Code& done, std::vector<Truth>& conditions) {
    for (Node& node : code) {
        const Truth before = node.in.op == Op::branch ? conditions[node.in.a.index] : Truth::may_change;
        if (before == Truth::holds) {
            append_unless_tested(std::move(node.body), done, conditions);
            continue;
        }
        if (before == Truth::unknown) conditions[node.in.a.index] = Truth::holds;
        Code body = std::exchange(node.body, {});
        node.body.reserve(body.size());
        append_unless_tested(std::move(body), node.body, conditions);
        if (before == Truth::unknown) conditions[node.in.a.index] = before;
        done.push_back(std::move(node));
    }
}

}  // namespace

void drop_repeated_branches(Code& code, Id registers) {
    std::vector<Truth> conditions(registers);
    for_each_instruction(code, [&](const Instruction& in) {
        if (in.op == Op::mask_move) conditions[in.out.index] = Truth::may_change;
    });
    Code all = std::exchange(code, {});
    code.reserve(all.size());
    append_unless_tested(std::move(all), code, conditions);
}

std::vector<Id> count_uses(const Code& code, Id registers) {
    std::vector<Id> uses(registers);
    for_each_instruction(code, [&](const Instruction& in) {
        for_each_use(in, [&](Operand operand) {
            if (operand.is_register()) ++uses[operand.index];
        });
    });
    return uses;
}

void remove_dead_code(Code& code, std::vector<Id>& uses) {
    if (const auto leave = find_leave(code); leave != code.end()) code.erase(leave + 1, code.end());
    auto kept = code.rbegin();
    for (auto node = code.rbegin(); node != code.rend(); ++node) {
        if (node->in.op == Op::scope) drop_last_leave(node->body);
        remove_dead_code(node->body, uses);
        if (is_dead(*node, uses)) {
            for_each_use(node->in, [&](Operand operand) {
                if (operand.is_register()) --uses[operand.index];
            });
            continue;
        }
        if (node->in.op == Op::read) mark_unused_parts(node->in, uses);
        if (kept != node) *kept = std::move(*node);
        ++kept;
    }
    code.erase(code.begin(), kept.base());
}

}  // namespace cbp::compile
