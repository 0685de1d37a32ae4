#include "compile/passes/passes.hpp"

namespace cbp::compile {

using program::Program;
using program::Step;

namespace {

std::vector<Step*> entity_steps(Program& program) {
    std::vector<Step*> steps{&program.init, &program.start, &program.controllers, &program.handle, &program.update};
    for (Step& step : program.components) steps.push_back(&step);
    return steps;
}

}  // namespace

void Access::add_field(const Program& program, Id field, bool writes) {
    if (!(writes ? written_fields_ : read_fields_).insert(field).second) return;
    for (const program::Field::Place& place : program.fields[field].places) {
        if (!writes && !place.guard.always()) read_through_entities.emplace(place.table, place.guard.column);
        for (const Operand word : place.words) {
            if (word.place == Operand::Place::column)
                (writes ? written : read_through_entities).emplace(place.table, word.index);
        }
    }
}

void Access::add_block(const Program& program, Id id) {
    if (id == no_id || !blocks.insert(id).second) return;
    const program::Block& block = program.blocks[id];
    for (const Instruction& in : block.code) {
        for_each_result(in, [&](Operand out) {
            if (out.is_stored())
                written.emplace(out.place == Operand::Place::shared ? out.table : block.table, out.index);
        });
        if (in.narrow != no_id && in.op != Op::is_due) written.emplace(block.table, in.narrow);
        for_each_use(in, [&](Operand used) {
            if (used.place == Operand::Place::shared && used.table != program::world_table)
                read_through_entities.emplace(used.table, used.index);
        });
        if (in.op == Op::call) add_block(program, in.id);
        if (in.op == Op::read || in.op == Op::is || in.op == Op::has || in.op == Op::write)
            add_field(program, in.id, in.op == Op::write);
        if (in.op == Op::query && program.queries[in.id].position != no_id)
            add_field(program, program.queries[in.id].position, false);
    }
}

void Access::add_entry(const Program& program, const Step::Entry& entry) {
    add_block(program, entry.block);
    if (entry.mailbox == no_id) return;
    const program::Shape& shape = program.shapes[entry.table];
    const Id part = program.mailboxes[entry.mailbox].part;
    if (part == no_id) {
        for (const program::Handler& handler : shape.handlers) add_block(program, handler.block);
    } else {
        for (const Id block : shape.parts[part].commands) add_block(program, block);
    }
}

void Access::forget_writes() {
    written.clear();
    written_fields_.clear();
    blocks.clear();
}

std::set<Column> written_by_the_engine(const Program& program) {
    std::set<Column> columns;
    for (const program::RendererPart& renderer : program.scenery.renderers)
        columns.emplace(renderer.table, renderer.on_screen.index);
    for (const Id table : program.talker_tables) {
        for (const program::TalkerPart& part : program.shapes[table].talkers) {
            for (const Operand field : {part.can_talk, part.focus, part.state, part.node, part.talking, part.selected,
                                        part.partner, part.dialogue, part.beat, part.deadline}) {
                if (field.place == Operand::Place::column) columns.emplace(table, field.index);
            }
        }
    }
    return columns;
}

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

void mark_calls_to_host(Program& program) {
    const auto calls_host = [&](Id block) {
        return std::ranges::count(program.blocks[block].code, Op::host, &Instruction::op) != 0;
    };
    for (Step* step : entity_steps(program)) {
        std::set<Id> tables;
        for (const Step::Entry& entry : step->entries) {
            Access access;
            access.add_entry(program, entry);
            if (std::ranges::any_of(access.blocks, calls_host)) tables.insert(entry.table);
        }
        for (Step::Entry& entry : step->entries) entry.in_order = tables.contains(entry.table);
    }
}

bool rows_are_independent(const Program& program) {
    if (!program.scenes.empty() || !program.input.empty() || !program.controllers.entries.empty() ||
        program.can_pause || program.scenery.on_screen_is_read) {
        return false;
    }
    // Only what runs every tick counts: the engine waits until no command is queued.
    Access access;
    for (const Step::Entry& entry : program.update.entries) access.add_block(program, entry.block);
    for (const Step& step : program.components) {
        if (step.native != Step::Native::none) return false;
        for (const Step::Entry& entry : step.entries) access.add_block(program, entry.block);
    }
    const auto reaches_out = [&](const Instruction& in) {
        return (in.op == Op::emit && !program.sites[in.site].is_fault()) || in.op == Op::format ||
               in.op == Op::format_single || in.op == Op::host ||
               (in.op == Op::query && program.queries[in.id].kind != no_id);
    };
    return access.read_through_entities.empty() && std::ranges::none_of(access.blocks, [&](Id block) {
               return std::ranges::any_of(program.blocks[block].code, reaches_out);
           });
}

}  // namespace cbp::compile
