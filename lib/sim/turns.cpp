#include "sim/turns.hpp"

#include <algorithm>

#include "sim/drain.hpp"

namespace cbp::sim {

void Turns::add(const program::Step::Entry& entry) {
    const store::Table& table = context_.state.tables[entry.table];
    if (entry.mailbox != no_id) {
        const store::Mailbox waiting = std::exchange(context_.state.mailboxes[entry.mailbox], {});
        for (const store::Message& message : waiting.messages) {
            const Id row = store::row_of(message.target);
            turns_.push_back({table.identity(row).serial, row, &entry, static_cast<Id>(mail_.messages.size())});
            context_.state.repost(message, entry.mailbox, waiting, mail_);
        }
    }
    for (Id row = 0; entry.block != no_id && row < table.size(); ++row) {
        if (table.is_playing(row)) turns_.push_back({table.identity(row).serial, row, &entry});
    }
}

void Turns::add(const program::Step::Entry& entry, std::span<const Id> rows) {
    for (const Id row : rows) turns_.push_back({context_.state.tables[entry.table].identity(row).serial, row, &entry});
}

void Turns::take_all() {
    if (!std::ranges::is_sorted(turns_, {}, &Turn::serial)) std::ranges::stable_sort(turns_, {}, &Turn::serial);
    for (auto turn = turns_.begin(); turn != turns_.end(); ++turn) {
        if (turn->message == no_id) {
            context_.workers.run(turn->entry->block, {&turn->row, 1});
            continue;
        }
        const Id mailbox = turn->entry->mailbox;
        context_.state.repost(mail_.messages[turn->message], mailbox, mail_, context_.state.mailboxes[mailbox]);
        const auto next = turn + 1;
        const bool has_more =
            next != turns_.end() && next->message != no_id && next->entry == turn->entry && next->row == turn->row;
        if (!has_more) context_.drain->run(mailbox);
    }
}

}  // namespace cbp::sim
