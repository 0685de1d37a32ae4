#include "explore/analysis/relevance.hpp"

#include <algorithm>

#include "explore/analysis/needs.hpp"

namespace cbp::explore {
namespace {

using Form = Relevance::Column::Form;

// Every column of a table, as its slots describe it.
std::vector<Relevance::Column> columns_of(const program::Shape& shape) {
    std::vector<Relevance::Column> columns(shape.columns.size());
    for (const program::Slot& slot : shape.slots) {
        for (const program::Operand word : slot.words) {
            if (!word.is_stored()) continue;
            Relevance::Column& column = columns[word.index];
            if (!slot.guard.always()) column.guards.push_back(slot.guard);
            const program::Kind kind = slot.type.kind;
            if (kind != program::Kind::text && kind != program::Kind::bits)
                column.form = kind == program::Kind::entity ? Form::entity : Form::number;
        }
    }
    for (Id index = 0; index < columns.size(); ++index) {
        columns[index].index = index;
        if (shape.columns[index] == program::Width::small) columns[index].form = Form::small;
    }
    return columns;
}

bool do_talks_interfere(const Flow& flow, const Needs& needs) {
    const auto is_contested = [&](const Flow::Column& column) {
        return column.written_each_tick && column.written_in_talk && needs.matters(column.node);
    };
    return std::ranges::any_of(flow.pushed_talkers, [&](Id talker) { return needs.matters(talker); }) ||
           std::ranges::any_of(flow.columns,
                               [&](const auto& table) { return std::ranges::any_of(table, is_contested); });
}

}  // namespace

Relevance::Relevance(const Game& game, const std::vector<bool>& wanted) {
    const program::Program& program = game.program;
    const Flow flow(game, wanted);
    const Needs need(flow, static_cast<double>(program.duration));
    const auto matters = [&](Id node) {
        needs.push_back(need.of(node));
        return need.matters(node);
    };
    numbering = matters(flow.numbering);
    for (const Id command : flow.commands) commands.push_back(matters(command));
    for (const Id mailbox : flow.mailboxes) mailboxes.push_back(matters(mailbox));
    talks_interfere = do_talks_interfere(flow, need);

    const std::vector<Flow::Column>& world = flow.columns[program::world_table];
    for (Id table = 0; table < program.shapes.size(); ++table) {
        std::vector<Column> all = columns_of(program.shapes[table]);
        if (table == program::world_table) {
            for (const program::Maker& maker : program.makers) {
                for (const auto& [number, column] : maker.bindings) all[column].form = Form::entity;
            }
            // A key comes up in the tick after its press, if at all, and `pressed` is cleared before anything reads it.
            for (const program::Key& key : program.keys) {
                all[key.release_at].form = Form::flag;
                all[key.pressed].index = no_id;
            }
        }
        std::vector<Column>& kept = columns.emplace_back();
        for (Column& column : all) {
            if (column.index == no_id) continue;
            const Flow::Column& source = flow.columns[table][column.index];
            const bool is_kept = matters(source.talker != no_id ? source.talker : source.node);
            const Id clock = need.clock_of(source.node);
            column.cap = source.talker != no_id ? Needs::everything : need.of(source.node);
            column.watched = source.used_each_tick || talks_interfere;
            if (clock == source.node) {
                clocks.push_back({column.index, column.cap});
                continue;
            }
            if (source.is_deadline) {
                // A pause of no length is due as it begins, and ends in the next tick.
                column.form = Form::instant;
                column.cap = Needs::of_a_deadline;
                column.clock = program.world.played;
            } else if (clock != no_id) {
                column.form = Form::instant;
                column.clock = static_cast<Id>(std::ranges::find(world, clock, &Flow::Column::node) - world.begin());
            }
            if (is_kept) kept.push_back(std::move(column));
        }
    }
}

}  // namespace cbp::explore
