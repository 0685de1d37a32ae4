#include <algorithm>
#include <map>

#include "store/logical.hpp"

namespace cbp::store {
namespace {

using program::Kind;
using program::Type;

void write_values(const State& state, std::span<const Type> types, const Word* words, ByteWriter& out) {
    for (const Type type : types) {
        write_value(state, type, words, out);
        words += type.width();
    }
}

bool is_in(const State& state, Id world, Handle entity) {
    return state.exists(entity) && state.identity(entity).world == world;
}

void write_mail(const State& state, Id world, ByteWriter& out) {
    // By target, then by the name of the part, which is empty for its own queue; those alike stay in order.
    std::multimap<std::pair<std::uint32_t, std::string_view>, std::pair<Id, const Message*>> ordered;
    for (Id mailbox = 0; mailbox < state.mailboxes.size(); ++mailbox) {
        const program::MailboxLayout& layout = state.program->mailboxes[mailbox];
        const std::string_view part = layout.part == program::no_id
                                          ? std::string_view()
                                          : state.program->shapes[layout.table].parts[layout.part].name;
        for (const Message& message : state.mailboxes[mailbox].messages) {
            if (is_in(state, world, message.target))
                ordered.insert({{state.identity(message.target).serial, part}, {mailbox, &message}});
        }
    }
    out.number(ordered.size());
    for (const auto& [key, place] : ordered) {
        const auto [mailbox, message] = place;
        const program::Command& command = state.command(mailbox, message->command);
        out.number(entity_number(state, message->target));
        out.text(key.second);
        out.text(command.name);
        out.number(entity_number(state, state.mailboxes[mailbox].sender(*message)));
        write_values(state, command.arguments, state.mailboxes[mailbox].arguments(*message), out);
    }
}

void write_delayed(const State& state, const World& world, ByteWriter& out) {
    std::vector<const DelayedMessage*> ordered;
    for (const DelayedMessage& delayed : world.delayed) {
        if (state.exists(delayed.message.target)) ordered.push_back(&delayed);
    }
    std::ranges::sort(ordered, [](const DelayedMessage* a, const DelayedMessage* b) { return *b < *a; });
    out.number(ordered.size());
    for (const DelayedMessage* delayed : ordered) {
        const Message& message = delayed->message;
        const program::Command& command = state.program->commands[message.command];
        out.word(program::to_word(delayed->due));
        out.number(entity_number(state, message.target));
        out.text(command.name);
        out.number(entity_number(state, delayed->sender));
        if (delayed->sender != none) {
            out.text(state.program->makers[message.sender_name.maker].key);
            out.number(message.sender_name.index);
        }
        write_values(state, command.arguments, delayed->arguments.data(), out);
    }
}

void write_requests(const State& state, Id world, ByteWriter& out) {
    std::multimap<std::uint32_t, const Request*> ordered;
    for (const Request& request : state.requests.list) {
        if (request.world == world && (request.kind == Request::Kind::spawn || state.exists(request.entity)))
            ordered.emplace(request.serial, &request);
    }
    out.number(ordered.size());
    for (const auto& [serial, request] : ordered) {
        const Word* values = state.requests.words.data() + request->values;
        out.number(static_cast<unsigned>(request->kind));
        out.number(serial);
        if (request->kind == Request::Kind::spawn) {
            out.text(state.program->makers[request->id].key);
            write_values(state, state.program->makers[request->id].given, values, out);
        } else if (request->kind != Request::Kind::destroy) {
            out.text(state.program->changes[request->id].key);
            write_values(state, state.program->changes[request->id].given, values, out);
        }
    }
}

void write_contacts(const State& state, const World& world, ByteWriter& out) {
    const auto counts = [&](const Contact& contact) { return state.exists(contact.owner); };
    out.number(std::ranges::count_if(world.contacts, counts));
    for (const Contact& contact : world.contacts) {
        if (!counts(contact)) continue;
        const program::ColliderPart& collider = state.program->colliders[contact.collider];
        out.number(entity_number(state, contact.owner));
        out.text(state.program->shapes[collider.table].parts[collider.part].name);
        out.number(contact.other_serial);
    }
}

// A row whose guard does not hold has no value.
void write_slots(const State& state, const Table& table, const std::vector<Id>& rows, ByteWriter& out) {
    out.number(table.shape().slots.size());
    for (const program::Slot& slot : table.shape().slots) {
        ByteWriter values;
        for (const Id row : rows) {
            if (!table.holds(slot.guard, row)) continue;
            std::array<Word, 3> words{};
            for (std::size_t part = 0; part < slot.words.size(); ++part)
                words[part] = slot_word(state, table, row, slot.words[part]);
            write_value(state, slot.type, words.data(), values);
        }
        out.text(slot.name);
        out.text(values.bytes);
    }
}

}  // namespace

std::uint64_t entity_number(const State& state, Handle entity) {
    return state.readable(entity) ? std::uint64_t{state.identity(entity).serial} + 1 : entity == none ? 0 : 1;
}

void write_value(const State& state, Type type, const Word* words, ByteWriter& out) {
    if (type.kind == Kind::text) return out.text(state.texts[*words]);
    if (type.kind == Kind::entity) return out.number(entity_number(state, *words));
    if (type.kind == Kind::bits) return out.word(*words);
    for (const Word word : std::span(words, type.width())) out.word(program::to_word(program::to_number(word) + 0.0));
}

void write_queues(const State& state, Id id, ByteWriter& out) {
    const World& world = state.worlds[id];
    write_mail(state, id, out);
    write_delayed(state, world, out);
    write_requests(state, id, out);
    write_contacts(state, world, out);
    out.number(world.graves.size());
    for (const Grave& grave : world.graves) {
        out.number(entity_number(state, grave.entity));
        out.word(program::to_word(grave.until));
    }
}

void save_world(const State& state, Id id, ByteWriter& out) {
    const World& world = state.worlds[id];
    std::map<std::string_view, std::vector<Handle>> by_maker;
    for (const Handle entity : world.roster)
        by_maker[state.program->makers[state.identity(entity).name.maker].key].push_back(entity);

    out.word(world.seed);
    out.number(by_maker.size());
    for (const auto& [key, entities] : by_maker) {
        out.text(key);
        out.number(entities.size());
        for (const Handle entity : entities) {
            out.number(state.identity(entity).serial);
            out.number(state.identity(entity).name.index);
            out.number(state.exists(entity) ? 1 : 0);
        }
    }
    write_slots(state, state.tables[program::world_table], {id}, out);
    for (const auto& [key, entities] : by_maker) {
        std::vector<Id> rows(entities.size());
        std::ranges::transform(entities, rows.begin(), row_of);
        write_slots(state, state.tables[table_of(entities.front())], rows, out);
    }
    write_queues(state, id, out);
}

}  // namespace cbp::store
