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

bool has_fixed_cast(const Program& program) {
    const auto is_spawn = [](const Site& site) { return site.kind == Site::Kind::spawn; };
    const auto has_entities = [](const program::Scene& scene) { return !scene.makers.empty(); };
    // Initial values that read other entities can tell which of those have been made yet.
    return !program.traces && !program.can_destroy && !program.world_values_read_others &&
           std::ranges::none_of(program.makers, &program::Maker::reads_others) &&
           std::ranges::none_of(program.sites, is_spawn) && std::ranges::none_of(program.scenes, has_entities);
}

bool rows_are_independent(const Program& program) {
    if (!program.scenes.empty() || !program.input.empty() || !program.controllers.entries.empty() ||
        program.can_pause || program.scenery.on_screen_is_read) {
        return false;
    }
    // Only what runs every tick counts: the engine waits until no command is queued.
    Access access;
    access.add_updates(program);
    if (std::ranges::any_of(program.components, [](const Step& step) { return step.native != Step::Native::none; }))
        return false;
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
