// Entities act at the same time: within a step, what one writes, the others read as it was.
#include "compile/passes/passes.hpp"

namespace cbp::compile {

using program::Program;
using program::Step;

void add_shadows(Pools& pools) {
    Program& program = pools.program;
    std::map<Column, Id> copies;
    for (Step* step : entity_steps(program)) {
        // Unless their entities take turns, tables run in order, and what is read only before it is written needs no
        // copy.
        const bool take_turns = std::ranges::any_of(step->entries, &Step::Entry::in_order);
        Access access;
        std::set<Column> shadowed;
        for (auto entry = step->entries.rbegin(); entry != step->entries.rend(); ++entry) {
            if (!take_turns) access.forget_writes();
            access.add_entry(program, *entry);
            if (take_turns && entry + 1 != step->entries.rend()) continue;
            for (const Column& column : access.written) {
                if (access.read_through_entities.contains(column)) shadowed.insert(column);
            }
        }
        for (const auto& [table, column] : shadowed) {
            const auto [copy, is_new] = copies.try_emplace({table, column});
            if (is_new) copy->second = pools.add_column(table, program.shapes[table].columns[column]);
            step->shadows.push_back({table, column, copy->second});
        }
    }
}

void keep_shadows(Pools& pools) {
    Program& program = pools.program;
    Access updates;
    updates.add_updates(program);
    std::set<Column> unfit = written_by_the_engine(program);
    for (Id id = 0; id < program.blocks.size(); ++id) {
        const program::Block& block = program.blocks[id];
        for (const Instruction& in : block.code) {
            // A `per` variable has a column for each row of its table, and a write changes only one.
            for_each_result(in, [&](Operand out) {
                if (out.place == Operand::Place::shared ||
                    (out.is_stored() && in.op != Op::store_at && (updates.blocks.contains(id) || !can_keep_copies(in))))
                    unfit.insert(column_of(out, block));
            });
        }
    }

    std::set<Column> kept;
    for (Step* step : entity_steps(program)) {
        for (program::Shadow& shadow : step->shadows) {
            program::Shape& shape = program.shapes[shadow.table];
            shadow.kept =
                shape.columns[shadow.column] == program::Width::word && !unfit.contains({shadow.table, shadow.column});
            if (!shadow.kept || !kept.emplace(shadow.table, shadow.column).second) continue;
            if (shape.touched == no_id) shape.touched = pools.add_column(shadow.table, program::Width::small);
            shape.kept_shadows.push_back({shadow.column, shadow.copy});
        }
    }
    for (program::Block& block : program.blocks) {
        for (Instruction& in : block.code)
            for_each_result(
                in, [&](Operand out) { in.touches |= out.is_stored() && kept.contains(column_of(out, block)); });
    }
}

}  // namespace cbp::compile
