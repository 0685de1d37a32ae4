// In a run of fewer ticks than 16 bits can count, the clocks and the machines' timers need no more than that. A timer
// that is set beyond the end of the run forgets how far, so such a world cannot be saved.
#include "compile/passes/passes.hpp"

namespace cbp::compile {
namespace {

using program::Program;
using program::Width;
using program::world_table;

bool is_played(const Program& program, Operand operand) {
    return operand.place == Operand::Place::clock && operand.index == program.world.played;
}

bool tests_timer(const Program& program, const Instruction& in) {
    return in.op == Op::less_equal && in.a.place == Operand::Place::column && is_played(program, in.b);
}

bool sets_timer(const Program& program, const Instruction& in) {
    return (in.op == Op::add || in.op == Op::add_wait || in.op == Op::move) && is_played(program, in.a);
}

// The machines' clock columns that are only ever set from the played ticks, and tested against them.
std::set<Column> pure_timers(const Program& program) {
    std::set<Column> timers;
    for (Id table = world_table + 1; table < program.shapes.size(); ++table) {
        for (const program::MachineLayout& machine : program.shapes[table].machines) {
            for (const Id clock : machine.clocks) timers.emplace(table, clock);
        }
    }
    for (const program::Block& block : program.blocks) {
        const auto disqualify = [&](Operand operand) {
            if (operand.is_stored()) timers.erase(column_of(operand, block));
        };
        for (const Instruction& in : block.code) {
            if (!tests_timer(program, in)) for_each_use(in, disqualify);
            if (!sets_timer(program, in)) for_each_result(in, disqualify);
        }
    }
    return timers;
}

void shorten_world_clocks(Program& program) {
    program::WorldColumns& world = program.world;
    program.shapes[world_table].columns[world.tick] = Width::small;
    program.shapes[world_table].columns[world.played] = Width::small;
    world.narrow_played = world.played;
    for (program::Block& block : program.blocks) {
        for (Instruction& in : block.code) {
            for_each_use(in, [&](Operand& used) {
                if (used.is_stored() && column_of(used, block).first == world_table &&
                    (used.index == world.tick || used.index == world.played))
                    used.place = Operand::Place::clock;
            });
        }
    }
}

}  // namespace

void shorten_clocks(Pools& pools) {
    Program& program = pools.program;
    if (program.duration >= program::most_narrow) return;
    shorten_world_clocks(program);

    // All worlds' timers go by one count, from which a paused world would fall behind.
    if (program.can_pause || program.duration >= program::longest_wait) return;
    const std::set<Column> timers = pure_timers(program);
    for (const auto& [table, column] : timers) program.shapes[table].columns[column] = Width::small;
    for (program::Block& block : program.blocks) {
        const auto is_timer = [&](Operand operand) {
            return operand.is_stored() && timers.contains(column_of(operand, block));
        };
        for (Instruction& in : block.code) {
            if (is_timer(in.a)) in = {.op = Op::has_rung, .out = in.out, .a = in.a};
            if (!is_timer(in.out)) continue;
            const Operand wait = in.b ? in.b : pools.number(0);
            in = {.op = Op::set_timer, .site = in.site, .out = in.out, .a = wait, .b = in.c};
        }
    }
}

}  // namespace cbp::compile
