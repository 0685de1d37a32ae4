// Code while it is being built: a tree, with a fresh register for every result.
#pragma once

#include <vector>

#include "program/program.hpp"

namespace cbp::compile {

using program::Id;
using program::Instruction;
using program::no_id;
using program::Op;
using program::Operand;

struct Node;
using Code = std::vector<Node>;

struct Node {
    Instruction in;
    Code body;
};

// These take an Instruction, const or not.
template <class In, class Visit>
void for_each_use(In& in, Visit visit) {
    for (auto* operand : {&in.a, &in.b, &in.c}) {
        if (*operand) visit(*operand);
    }
    for (auto& operand : in.inputs) {
        if (operand) visit(operand);
    }
}

template <class In, class Visit>
void for_each_result(In& in, Visit visit) {
    if (in.out) visit(in.out);
    for (auto& operand : in.outputs) visit(operand);
}

// Bodies too, each after the instruction that it belongs to.
template <class Tree, class Visit>
void for_each_instruction(Tree& code, const Visit& visit) {
    for (auto& node : code) {
        visit(node.in);
        for_each_instruction(node.body, visit);
    }
}

inline bool is_pure(Op op) { return (program::traits(op) & program::pure) != 0; }
inline bool goes_by_lane(Op op) { return (program::traits(op) & program::by_lane) != 0; }
inline bool has_body(Op op) { return (program::traits(op) & program::has_body) != 0; }

// Code that runs alone may reach one column both as its own and by the entity's name. The world's code never does.
inline bool may_alias(Operand a, Operand b) {
    if (a.place == b.place || !a.is_stored() || !b.is_stored()) return a == b;
    return a.index == b.index && (a.place == Operand::Place::shared ? a : b).table != program::world_table;
}

inline bool reads(const Instruction& in, Operand operand) {
    bool found = false;
    for_each_use(in, [&](Operand used) { found |= may_alias(used, operand); });
    return found;
}

inline bool is_simple(const Instruction& in) { return !has_body(in.op) && !goes_by_lane(in.op) && in.op != Op::keep; }

// How often each register is read.
std::vector<Id> count_uses(const Code& code, Id registers);

// tidy.cpp: drops results that nothing reads, and bodies with nothing in them.
void remove_dead_code(Code& code, std::vector<Id>& uses);
// A branch on a condition that an outer one has tested is replaced by its body.
void drop_repeated_branches(Code& code, Id registers);
// reuse.cpp
void reuse_results(Code& code, Id registers, bool others_are_frozen);
// fuse.cpp
class Pools;
void fuse(Code& code, const std::vector<Id>& uses, Pools& pools);
// drift.cpp
void take_drift(Node& dispatch, Pools& pools);
// packing.cpp: a body's lanes are worth packing if fewer than one in this many run it.
std::uint8_t sparseness_of(const Code& body);
// assemble.cpp: flattens the tree, and gives registers whose lives do not overlap one place.
void assemble(Code code, Id registers, program::Block& block);

}  // namespace cbp::compile
