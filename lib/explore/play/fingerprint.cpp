#include "explore/play/fingerprint.hpp"

#include <xxhash.h>

#include <algorithm>

namespace cbp::explore {
namespace {

using program::to_number;
using program::to_word;
using store::Handle;
using Form = Relevance::Column::Form;

class Essence {
public:
    Essence(const store::State& state, const Relevance& relevance, std::vector<Word>& words)
        : state_(state), program_(*state.program), world_(state.worlds[0]), relevance_(relevance), words_(words) {}

    void append() {
        for (const auto [column, cap] : relevance_.clocks) add(to_word(std::min(state_.world_number(0, column), cap)));
        add_row(state_.tables[program::world_table], 0);
        add(world_.roster.size());
        for (const Handle entity : world_.roster) {
            const store::Identity& identity = state_.identity(entity);
            add(Word{identity.name.maker} << 34 | Word{relevance_.numbering ? identity.name.index : 0} << 2 |
                static_cast<Word>(identity.life()));
            add_row(state_.tables[store::table_of(entity)], store::row_of(entity));
        }
        add_mail();
        add_delayed();
        add_requests();
        for (const store::Contact& contact : world_.contacts)
            add_item({place_of(contact.owner), contact.collider, place_of(contact.other)});
        add(0);
        for (const store::Grave& grave : world_.graves) add_item({place_of(grave.entity), ahead(grave.until)});
    }

private:
    void add(Word word) { words_.push_back(word); }
    // Each item of a list follows a 1, and a 0 ends the list.
    void add_item(std::initializer_list<Word> words) {
        add(1);
        words_.insert(words_.end(), words);
    }
    Word ahead(double played) const { return to_word(played - state_.world_number(0, program_.world.played)); }

    Word place_of(Handle entity) const {
        if (!state_.readable(entity)) return entity == store::none ? 0 : 1;
        const auto serial = [&](Handle one) { return state_.identity(one).serial; };
        return 2 + (std::ranges::lower_bound(world_.roster, serial(entity), {}, serial) - world_.roster.begin());
    }

    Word essence_of(const store::Table& table, Id row, const Relevance::Column& column) const {
        if (column.form == Form::small) return table.smalls(column.index)[row];
        const Word word = table.words(column.index)[row];
        switch (column.form) {
        case Form::entity: return place_of(word);
        case Form::number: return to_word(std::min(to_number(word), column.cap) + 0.0);
        case Form::instant:
            return to_word(std::min(state_.world_number(0, column.clock) - to_number(word), column.cap) + 0.0);
        case Form::flag: return word != 0 ? 1 : 0;
        default: return word;
        }
    }

    void add_row(const store::Table& table, Id row) {
        for (const Relevance::Column& column : relevance_.columns[table.id()])
            add(has_value(table, row, column) ? essence_of(table, row, column) : 0);
    }

    void add_values(std::span<const program::Type> types, const Word* values) {
        for (const program::Type type : types) {
            for (unsigned part = 0; part < type.width(); ++part, ++values)
                add(type.kind == program::Kind::entity ? place_of(*values) : *values);
        }
    }

    void add_mail() {
        for (Id id = 0; id < state_.mailboxes.size(); ++id) {
            const store::Mailbox& mailbox = state_.mailboxes[id];
            for (const store::Message& message : mailbox.messages) {
                if (!matters(state_, relevance_, id, message)) continue;
                add_item({id, message.command, place_of(message.target), place_of(mailbox.sender(message))});
                add_values(state_.command(id, message.command).arguments, mailbox.arguments(message));
            }
        }
        add(0);
    }

    void add_delayed() {
        std::vector<const store::DelayedMessage*> ordered;
        for (const store::DelayedMessage& delayed : world_.delayed) {
            if (relevance_.commands[delayed.message.command]) ordered.push_back(&delayed);
        }
        std::ranges::sort(ordered, [](const auto* a, const auto* b) { return *b < *a; });
        for (const store::DelayedMessage* delayed : ordered) {
            const store::Message& message = delayed->message;
            add_item({ahead(delayed->due), message.command, place_of(message.target), place_of(delayed->sender)});
            add_values(program_.commands[message.command].arguments, delayed->arguments.data());
        }
        add(0);
    }

    // Their values may be instants, so the clocks go with them. Requests seldom outlast a tick.
    void add_requests() {
        using Kind = store::Request::Kind;
        for (const store::Request& request : state_.requests.list) {
            add_item({static_cast<Word>(request.kind), request.id, request.serial, place_of(request.entity)});
            const Word* values = state_.requests.words.data() + request.values;
            if (request.kind == Kind::spawn) add_values(program_.makers[request.id].given, values);
            if (request.kind == Kind::add) add_values(program_.changes[request.id].given, values);
            for (const Relevance::Clock& clock : relevance_.clocks) add(to_word(state_.world_number(0, clock.column)));
        }
        add(0);
    }

    const store::State& state_;
    const program::Program& program_;
    const store::World& world_;
    const Relevance& relevance_;
    std::vector<Word>& words_;
};

}  // namespace

Fingerprint Fingerprint::of(std::span<const Word> words) {
    const XXH128_hash_t hash = XXH3_128bits(words.data(), words.size_bytes());
    return {hash.low64, hash.high64};
}

void append_essence(const store::State& state, const Relevance& relevance, std::vector<Word>& words) {
    Essence(state, relevance, words).append();
}

bool has_value(const store::Table& table, Id row, const Relevance::Column& column) {
    return column.guards.empty() ||
           std::ranges::any_of(column.guards, [&](program::Guard guard) { return table.holds(guard, row); });
}

bool matters(const store::State& state, const Relevance& relevance, Id mailbox, const store::Message& message) {
    const bool is_own_queue = state.program->mailboxes[mailbox].part == no_id;
    return is_own_queue ? relevance.commands[message.command] : relevance.mailboxes[mailbox];
}

}  // namespace cbp::explore
