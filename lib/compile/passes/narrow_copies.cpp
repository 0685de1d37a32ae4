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
        std::set<Id> written_fields;
        for (const program::Block& block : program_.blocks) {
            for (const Instruction& in : block.code) {
                if (in.op == Op::write) written_fields.insert(in.id);
                const bool keeps_copy =
                    (in.op == Op::move || program::is_arithmetic(in.op)) && in.out.place == Operand::Place::column;
                for_each_result(in, [&](Operand out) {
                    if (out.is_stored() && !keeps_copy) unfit_.insert(column_of(out, block));
                });
            }
        }
        for (const Id field : written_fields) {
            for (const program::Field::Place& place : program_.fields[field].places) {
                for (const Operand word : place.words) unfit_.emplace(place.table, word.index);
            }
        }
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
        if (!program::is_comparison(in.op) || !in.a.is_stored()) return;
        const Column column = column_of(in.a, block);
        if (in.op == Op::less_equal && in.a.place == Operand::Place::column && in.b.is_stored() &&
            column_of(in.b, block) == played() && is_fit(column)) {
            copy_of(played());
            program::Shape& shape = program_.shapes[block.table];
            if (!shape.one_a_world && shape.played == no_id)
                shape.played = pools_.add_column(block.table, program::Width::small);
            in.op = Op::is_due;
            in.narrow = copy_of(column);
            return;
        }
        if (!in.b.is_constant() || (column != played() && (!is_fit(column) || each_tick_.written.contains(column))))
            return;
        // The clock is a whole number, so for it `< k` is `<= k - 1`.
        const bool strict = column == played() && (in.op == Op::less || in.op == Op::greater_equal);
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
        in.a.index = copy_of(column);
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
