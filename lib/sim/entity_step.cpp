// A step in which all entities act at the same time.
#include <algorithm>

#include "sim/colliders.hpp"
#include "sim/dialogue.hpp"
#include "sim/drain.hpp"
#include "sim/settlement.hpp"
#include "sim/steps.hpp"
#include "sim/turns.hpp"

namespace cbp::sim {
namespace {

using program::Step;

void update_kept_shadows(store::Table& table, const vm::Kernels& kernels) {
    constexpr Id stretch = 4096;
    const program::Shape& shape = table.shape();
    for (Id first = 0; first < table.size(); first += stretch) {
        const Id count = std::min(stretch, table.size() - first);
        std::uint16_t* touched = table.smalls(shape.touched) + first;
        std::array<vm::MaskWord, vm::mask_words(stretch)> rows;
        kernels.in_range(rows.data(), touched, 1, 2, count);
        vm::for_each_lane(rows.data(), vm::mask_words(count), [&](Id row) {
            touched[row] = 0;
            for (const auto [column, copy] : shape.kept_shadows)
                table.words(copy)[first + row] = table.words(column)[first + row];
        });
    }
}

void freeze(Context& context, const Step& step) {
    const store::Table* updated = nullptr;
    for (const program::Shadow& shadow : step.shadows) {
        store::Table& table = context.state.tables[shadow.table];
        if (!shadow.kept)
            table.copy_column(shadow.column, shadow.copy);
        else if (std::exchange(updated, &table) != &table)
            update_kept_shadows(table, context.workers.kernels());
        table.freeze_past(shadow.column, shadow.copy);
    }
    context.workers.neighbours().begin_step();
}

void thaw(Context& context, const Step& step) {
    for (const program::Shadow& shadow : step.shadows) context.state.tables[shadow.table].thaw_past(shadow.column);
    const bool drains_queues = &step == &context.program.handle;
    context.settlement->settle(drains_queues ? Settlement::OwnSends::handled : Settlement::OwnSends::to_queue);
}

}  // namespace

void run_step(Context& context, const Step& step) {
    bool begun = false;
    Turns turns(context);
    for (const Step::Entry& entry : step.entries) {
        const bool has_mail = entry.mailbox != no_id && !context.state.mailboxes[entry.mailbox].messages.empty();
        const store::Table& table = context.state.tables[entry.table];
        const bool has_code = entry.block != no_id && table.any_playing();
        if (!has_mail && !has_code) continue;
        if (!std::exchange(begun, true)) freeze(context, step);
        if (entry.in_order) {
            turns.add(entry);
            continue;
        }
        if (has_mail) context.drain->run(entry.mailbox);
        if (has_code) context.workers.run(entry.block, table.playing());
    }
    turns.take();
    if (begun) thaw(context, step);
    if (step.native == Step::Native::colliders) context.colliders->update();
    if (step.native == Step::Native::dialogue) update_talks(context);
}

void run_step(Context& context, const Step& step, const RowsByTable& rows) {
    bool begun = false;
    Turns turns(context);
    for (const auto& [table, its_rows] : rows) {
        const auto entry = std::ranges::lower_bound(step.entries, table, {}, &Step::Entry::table);
        if (entry == step.entries.end() || entry->table != table) continue;
        if (!std::exchange(begun, true)) freeze(context, step);
        if (entry->in_order)
            turns.add(*entry, its_rows);
        else
            context.workers.run(entry->block, its_rows);
    }
    turns.take();
    if (begun) thaw(context, step);
}

}  // namespace cbp::sim
