#include "explore/play/forks.hpp"

#include <cstring>

namespace cbp::explore {
namespace {

// Gives `visit` a reference to each word and each small value, always in one order.
template <class Visit>
void for_each_cell(std::vector<store::Table>& tables, Visit visit) {
    for (store::Table& table : tables) {
        const std::vector<program::Width>& widths = table.shape().columns;
        const Id rows = table.size();
        for (Id column = 0; rows != 0 && column < widths.size(); ++column) {
            if (widths[column] == program::Width::word) {
                for (Word& word : std::span(table.words(column), rows)) visit(word);
            } else {
                for (std::uint16_t& small : std::span(table.smalls(column), rows)) visit(small);
            }
        }
    }
}

// A round number has zeros in its low bytes, and an id or a small value in its high ones.
void write_word(Word word, store::ByteWriter& out) {
    const bool is_round = (word & 0xff) == 0;
    out.number(is_round ? __builtin_bswap64(word) << 1 : 1);
    if (!is_round) out.number(word);
}

Word read_word(store::ByteReader& in) {
    const std::uint64_t first = in.number();
    return first == 1 ? in.number() : __builtin_bswap64(first >> 1);
}

// These bytes never leave the process, so items are kept as they lie in memory.
template <class Item, class Allocator>
void write_items(const std::vector<Item, Allocator>& items, store::ByteWriter& out) {
    static_assert(std::is_trivially_copyable_v<Item>);
    out.text({reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)});
}

template <class Item, class Allocator>
void read_items(store::ByteReader& in, std::vector<Item, Allocator>& items) {
    const std::string_view bytes = in.text();
    items.resize(bytes.size() / sizeof(Item));
    if (!bytes.empty()) std::memcpy(static_cast<void*>(items.data()), bytes.data(), bytes.size());
}

void write_queues(const store::State& state, store::ByteWriter& out) {
    for (Id id = 0; id < state.mailboxes.size(); ++id) {
        if (state.mailboxes[id].messages.empty()) continue;
        out.number(id + 1);
        write_items(state.mailboxes[id].messages, out);
        write_items(state.mailboxes[id].words, out);
    }
    out.number(0);
    const store::World& world = state.worlds[0];
    write_items(state.requests.list, out);
    write_items(state.requests.words, out);
    write_items(world.graves, out);
    write_items(world.contacts, out);
    out.number(world.delays_made);
    out.number(world.delayed.size());
    for (const store::DelayedMessage& delayed : world.delayed) {
        for (const Word word : {program::to_word(delayed.due), delayed.order, delayed.sender}) write_word(word, out);
        write_items(std::vector{delayed.message}, out);
        write_items(delayed.arguments, out);
    }
}

void read_queues(store::ByteReader& in, store::State& state) {
    for (store::Mailbox& mailbox : state.mailboxes) {
        mailbox.messages.clear();
        mailbox.words.clear();
    }
    while (const std::uint64_t number = in.number()) {
        read_items(in, state.mailboxes[number - 1].messages);
        read_items(in, state.mailboxes[number - 1].words);
    }
    store::World& world = state.worlds[0];
    read_items(in, state.requests.list);
    read_items(in, state.requests.words);
    read_items(in, world.graves);
    read_items(in, world.contacts);
    world.delays_made = in.number();
    world.delayed.resize(in.number());
    std::vector<store::Message> message;
    for (store::DelayedMessage& delayed : world.delayed) {
        delayed.due = program::to_number(read_word(in));
        delayed.order = read_word(in);
        delayed.sender = read_word(in);
        read_items(in, message);
        delayed.message = message.front();
        read_items(in, delayed.arguments);
    }
}

}  // namespace

Forks::Forks(store::State& state) : state_(state) { state.texts.never_sweep(); }

Forks::Census Forks::census(const store::State& state) {
    const store::World& world = state.worlds[0];
    return {static_cast<std::size_t>(state.world_number(0, state.program->world.next_serial)), world.living,
            world.roster.size()};
}

void Forks::find_base() {
    std::vector<Word> identities;
    for (const store::Table& table : state_.tables) {
        identities.push_back(table.size());
        for (Id row = 0; row < table.size(); ++row) {
            const store::Identity& identity = table.identity(row);
            identities.push_back(Word{identity.stamp} << 32 | identity.serial);
            identities.push_back(Word{identity.name.maker} << 32 | identity.name.index);
        }
    }
    const auto [found, is_new] = base_ids_.try_emplace(Fingerprint::of(identities), static_cast<Id>(bases_.size()));
    base_ = found->second;
    census_ = census(state_);
    if (!is_new) return;

    Base& base = bases_.emplace_back(Base{state_.tables, state_.worlds[0]});
    for_each_cell(state_.tables, [&](Word cell) { base.cells.push_back(cell); });
    // A column has room for 8 rows or more, and an offset.
    constexpr std::size_t column_bytes = 144;
    bytes_ += (3 * base.cells.size() + 3 * identities.size()) * sizeof(Word);
    for (const store::Table& table : base.tables) bytes_ += sizeof table + table.shape().columns.size() * column_bytes;
}

void Forks::save(store::ByteWriter& out) {
    if (!is_on_base()) find_base();
    out.number(base_);
    const Word* expected = bases_[base_].cells.data();
    std::uint64_t gap = 1;
    for_each_cell(state_.tables, [&](Word cell) {
        if (cell != *expected++) {
            out.number(std::exchange(gap, 0));
            write_word(cell, out);
        }
        ++gap;
    });
    out.number(0);
    write_queues(state_, out);
}

void Forks::load(store::ByteReader& in) {
    const auto id = static_cast<Id>(in.number());
    const Base& base = bases_[id];
    if (id != base_ || !is_on_base()) {
        state_.tables = base.tables;
        state_.worlds[0] = base.world;
    }
    const Word* usual = base.cells.data();
    std::uint64_t gap = in.number();  // 0 wraps round, and so never runs out
    for_each_cell(state_.tables, [&]<class Cell>(Cell& cell) {
        cell = static_cast<Cell>(*usual++);
        if (--gap != 0) return;
        cell = static_cast<Cell>(read_word(in));
        gap = in.number();
    });
    read_queues(in, state_);
    base_ = id;
    census_ = census(state_);
}

}  // namespace cbp::explore
