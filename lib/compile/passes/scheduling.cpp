// How freely the engine may run a program: which rows take turns, run ahead, or are kept from run to run.
#include "compile/passes/passes.hpp"

namespace cbp::compile {

using program::Program;
using program::Step;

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
