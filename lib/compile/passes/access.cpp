// Which columns code reads and writes.
#include "compile/passes/passes.hpp"

namespace cbp::compile {

using program::Program;
using program::Step;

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
            if (out.is_stored()) written.insert(column_of(out, block));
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

void Access::add_updates(const Program& program) {
    for (const Step::Entry& entry : program.update.entries) add_block(program, entry.block);
    for (const Step& step : program.components) {
        for (const Step::Entry& entry : step.entries) add_block(program, entry.block);
    }
}

void Access::forget_writes() {
    written.clear();
    written_fields_.clear();
    blocks.clear();
}

std::vector<Step*> entity_steps(Program& program) {
    std::vector<Step*> steps{&program.init, &program.start, &program.controllers, &program.handle, &program.update};
    for (Step& step : program.components) steps.push_back(&step);
    return steps;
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

}  // namespace cbp::compile
