// Analyses of the whole program, once every block exists.
#pragma once

#include <set>

#include "compile/code/pools.hpp"

namespace cbp::compile {

using Column = std::pair<Id, Id>;  // with its table

// What some blocks, and those that they call, do to columns.
struct Access {
    std::set<Column> written;
    std::set<Column> read_through_entities;
    std::set<Id> blocks;

    void add_block(const program::Program& program, Id block);
    void add_step(const program::Program& program, const program::Step& step);

private:
    void add_field(const program::Program& program, Id field, bool writes);

    std::set<std::pair<Id, bool>> fields_;
};

// Not an optimisation: this is what makes entities act at the same time.
void add_shadows(Pools& pools);
// Nor is this: the host's functions are called in creation order.
void mark_calls_to_host(program::Program& program);
// In an open program any column may change.
void add_neighbourhoods(Pools& pools, bool open);
bool rows_are_independent(const program::Program& program);

}  // namespace cbp::compile
