#include "store/state.hpp"

namespace cbp::store {

using program::Kind;
using program::Operand;
using program::Type;

std::size_t width_of(std::span<const Type> types) {
    std::size_t width = 0;
    for (const Type type : types) width += type.width();
    return width;
}

State::State(const program::Program& compiled, Id world_count)
    : program(&compiled), worlds(world_count), mailboxes(compiled.mailboxes.size()), texts(compiled.texts) {
    tables.reserve(compiled.shapes.size());
    for (const program::Shape& shape : compiled.shapes) {
        Table& table = tables.emplace_back(shape, static_cast<Id>(tables.size()), world_count > 1);
        if (!shape.one_a_world) continue;
        table.reserve(world_count);
        for (Id world = 0; world < world_count; ++world) table.take_row(world);
    }
    for (World& world : worlds) world.members.resize(compiled.kinds.size());
}

const program::Command& State::command(Id mailbox, Id id) const {
    const program::MailboxLayout& layout = program->mailboxes[mailbox];
    return (layout.part == program::no_id ? program->commands : layout.commands)[id];
}

void State::drop_what_waits(const std::uint64_t* which) {
    const auto is_chosen = [which](Id world) { return (which[world / 64] >> (world % 64) & 1) != 0; };
    std::erase_if(requests.list, [&](const Request& request) { return is_chosen(request.world); });
    for (Mailbox& mailbox : mailboxes) {
        std::erase_if(mailbox.messages, [&](const Message& message) { return is_chosen(world_of(message.target)); });
        if (mailbox.messages.empty()) mailbox.words.clear();
    }
}

void State::clear_world(Id world) {
    World& own = worlds[world];
    for (const Handle entity : own.roster) tables[table_of(entity)].release_row(row_of(entity));
    own.roster.clear();
    for (std::vector<Handle>& members : own.members) members.clear();
    own.living = 0;
    own.graves.clear();
    own.delayed.clear();
    own.contacts.clear();
    tables[program::world_table].take_row(world);
}

void State::sweep_texts() {
    std::vector<Word> in_use;
    const auto keep = [&](std::span<const Type> types, const Word* words) {
        for (const Type type : types) {
            if (type.kind == Kind::text) in_use.push_back(*words);
            words += type.width();
        }
    };
    for (const Table& table : tables) {
        for (const program::Slot& slot : table.shape().slots) {
            if (slot.type.kind != Kind::text || table.size() == 0) continue;
            for (const Operand word : slot.words) {
                if (word.place != Operand::Place::column) continue;
                in_use.insert(in_use.end(), table.words(word.index), table.words(word.index) + table.size());
            }
        }
    }
    for (Id id = 0; id < mailboxes.size(); ++id) {
        for (const Message& message : mailboxes[id].messages) {
            keep(command(id, message.command).arguments, mailboxes[id].arguments(message));
        }
    }
    for (const World& world : worlds) {
        for (const DelayedMessage& delayed : world.delayed) {
            keep(program->commands[delayed.message.command].arguments, delayed.arguments.data());
        }
    }
    for (const Request& request : requests.list) {
        const Word* values = requests.words.data() + request.values;
        if (request.kind == Request::Kind::spawn) keep(program->makers[request.id].given, values);
        if (request.kind == Request::Kind::add) keep(program->changes[request.id].given, values);
    }
    texts.sweep(in_use);
}

}  // namespace cbp::store
