// Analyses of the whole program, once every block exists.
#pragma once

#include <set>

#include "compile/code/pools.hpp"

namespace cbp::compile {

using Column = std::pair<Id, Id>;  // with its table

inline Column column_of(Operand operand, const program::Block& block) {
    return {operand.place == Operand::Place::column ? block.table : operand.table, operand.index};
}

// What some blocks, and those that they call, do to columns.
struct Access {
    std::set<Column> written;
    std::set<Column> read_through_entities;
    std::set<Id> blocks;

    void add_block(const program::Program& program, Id block);
    void add_entry(const program::Program& program, const program::Step::Entry& entry);
    // What runs for every row on every tick, and what that calls.
    void add_updates(const program::Program& program);
    void add_field(const program::Program& program, Id field, bool writes);
    void forget_writes();

private:
    std::set<Id> read_fields_, written_fields_;
};

std::vector<program::Step*> entity_steps(program::Program& program);

// Whether the instruction can keep a copy of its result up to date.
inline bool can_keep_copies(const Instruction& in) {
    return (in.op == Op::move || program::is_arithmetic(in.op)) && in.out.place == Operand::Place::column;
}

// The columns that the engine's own code writes in play.
std::set<Column> written_by_the_engine(const program::Program& program);

// These three are only for a sealed program. The first works on its drafts, and the second gives up saving it.
void drop_zero_axes(Pools& pools);
void shorten_clocks(Pools& pools);
void add_narrow_copies(Pools& pools);
// Not an optimisation: this is what makes entities act at the same time.
void add_shadows(Pools& pools);
// Nor is this: the host's functions are called in creation order.
void mark_calls_to_host(program::Program& program);
// In an open program any column may change.
void add_neighbourhoods(Pools& pools, bool open);
// For a sealed program that has its shadows.
void keep_shadows(Pools& pools);
bool rows_are_independent(const program::Program& program);
bool has_fixed_cast(const program::Program& program);

}  // namespace cbp::compile
