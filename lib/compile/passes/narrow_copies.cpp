// Every tick tests every row's timers, and often numbers that seldom change, as in `until: boss.hp <= 0`. Those tests
// are bound by memory, so they read a 16-bit copy, which each write keeps up to date.
#include "compile/passes/passes.hpp"

namespace cbp::compile {
namespace {

using program::most_narrow;
using program::Program;
using program::world_table;

class Narrowing {
public:
    explicit Narrowing(Pools& pools) : pools_(pools), program_(pools.program), unfit_(written_by_the_engine(program_)) {
        each_tick_.add_block(program_, program_.check);
        each_tick_.add_updates(program_);
        Access through_entities;
        for (const program::Block& block : program_.blocks) {
            for (const Instruction& in : block.code) {
                if (in.op == Op::write) through_entities.add_field(program_, in.id, true);
                for_each_result(in, [&](Operand out) {
                    if (out.is_stored() && !can_keep_copies(in)) unfit_.insert(column_of(out, block));
                });
            }
        }
        unfit_.merge(through_entities.written);
    }

    void run() {
        for (const Id id : each_tick_.blocks) {
            for (Instruction& in : program_.blocks[id].code) narrow_test(in, program_.blocks[id]);
        }
        for (program::Block& block : program_.blocks) {
            for (Instruction& in : block.code) {
                if (in.out.place != Operand::Place::column) continue;
                if (const auto copy = copies_.find(column_of(in.out, block)); copy != copies_.end())
                    in.narrow = copy->second;
            }
        }
    }

private:
    Id copy_of(Column column) {
        if (program_.shapes[column.first].columns[column.second] == program::Width::small) return column.second;
        const auto [copy, is_new] = copies_.try_emplace(column);
        if (is_new) {
            copy->second = pools_.add_column(column.first, program::Width::small);
            program_.shapes[column.first].narrow_copies.push_back({column.second, copy->second});
        }
        if (column == played()) program_.world.narrow_played = copy->second;
        return copy->second;
    }
    Column played() const { return {world_table, program_.world.played}; }
    bool is_fit(Column column) const { return column.first != world_table && !unfit_.contains(column); }

    void narrow_test(Instruction& in, const program::Block& block) {
        const auto is_clock = [](Operand operand) { return operand.place == Operand::Place::clock; };
        if (!program::is_comparison(in.op) || !(in.a.is_stored() || is_clock(in.a))) return;
        const Column column = column_of(in.a, block);
        if (in.op == Op::less_equal && in.a.place == Operand::Place::column && (in.b.is_stored() || is_clock(in.b)) &&
            column_of(in.b, block) == played() && is_fit(column)) {
            copy_of(played());
            program::Shape& shape = program_.shapes[block.table];
            if (!shape.one_a_world && shape.played == no_id)
                shape.played = pools_.add_column(block.table, program::Width::small);
            in.op = Op::is_due;
            in.narrow = copy_of(column);
            return;
        }
        const bool counts_ticks = column == played() || is_clock(in.a);
        if (!in.b.is_constant() || (!counts_ticks && (!is_fit(column) || each_tick_.written.contains(column)))) return;
        // A clock is a whole number, so for it `< k` is `<= k - 1`.
        const bool strict = counts_ticks && (in.op == Op::less || in.op == Op::greater_equal);
        const double bound = program_.number(in.b) - (strict ? 1 : 0);
        const bool is_below = in.op == Op::less_equal || in.op == Op::less;
        if ((!strict && in.op != Op::less_equal && in.op != Op::greater) || bound != program::narrow(bound) ||
            bound == most_narrow) {
            return;
        }
        const auto edge = static_cast<std::uint16_t>(bound + 1);
        in.op = Op::in_range;
        in.low = is_below ? 0 : edge;
        in.high = is_below ? edge : most_narrow + 1;
        in.a = column.first == block.table && in.a.place != Operand::Place::shared
                   ? Operand::column(copy_of(column))
                   : Operand::shared(column.first, copy_of(column));
        in.b = {};
    }

    Pools& pools_;
    Program& program_;
    Access each_tick_;
    std::set<Column> unfit_;  // something writes them that would not keep a copy
    std::map<Column, Id> copies_;
};

}  // namespace

void add_narrow_copies(Pools& pools) { Narrowing(pools).run(); }

}  // namespace cbp::compile
