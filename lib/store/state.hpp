// Everything that changes in a run, for all its worlds. A copy is a fork.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/plain_vector.hpp"
#include "program/program.hpp"
#include "store/table.hpp"
#include "store/texts.hpp"

namespace cbp::store {

// What led to something, for explanations. It is no part of the logical state.
struct Origin {
    Id site = program::no_id;
    std::uint64_t cause = 0;  // the id of a trace event
};

struct Message {
    Handle target = none;
    EntityName sender_name;  // only of a delayed send, whose sender may be long gone
    Id command = 0;
    Id words = 0;  // in the mailbox: the sender, then the arguments
    Origin origin;
};

// The queues of all rows of one table, or of one of its parts, interleaved.
struct Mailbox {
    PlainVector<Message> messages;
    PlainVector<Word> words;

    Handle sender(const Message& message) const { return words[message.words]; }
    const Word* arguments(const Message& message) const { return words.data() + message.words + 1; }

    void post(const Message& message, Handle sender, std::span<const Word> arguments) {
        messages.emplace_back(message).words = static_cast<Id>(words.size());
        words.push_back(sender);
        for (const Word word : arguments) words.push_back(word);
    }

    // Posts up to `most` messages that each have `width` words of arguments, through pointers.
    class Batch {
    public:
        Batch(Mailbox& mailbox, std::size_t most, std::size_t width)
            : mailbox_(mailbox),
              width_(width),
              message_(grow(mailbox.messages, most)),
              full_(message_ + most),
              word_(grow(mailbox.words, most * (width + 1))),
              first_word_(mailbox.words.data()) {}
        Batch(const Batch&) = delete;
        Batch& operator=(const Batch&) = delete;
        [[gnu::always_inline]] ~Batch() {
            end_at(mailbox_.messages, message_);
            end_at(mailbox_.words, word_);
        }

        bool is_full() const { return message_ == full_; }
        [[gnu::always_inline]] void post(Handle target, Id command, Origin origin, Handle sender,
                                         const Word* arguments) {
            *message_++ = {target, {}, command, static_cast<Id>(word_ - first_word_), origin};
            *word_++ = sender;
            for (std::size_t part = 0; part < width_; ++part) *word_++ = arguments[part];
        }

    private:
        Mailbox& mailbox_;
        std::size_t width_;
        Message* message_;
        const Message* full_;
        Word* word_;
        const Word* first_word_;
    };
};

struct DelayedMessage {
    double due = 0;  // a played tick
    std::uint64_t order = 0;
    Message message;
    Handle sender = none;
    std::vector<Word> arguments;

    // For a heap with the first one due on top.
    bool operator<(const DelayedMessage& other) const {
        return due != other.due ? due > other.due : order > other.order;
    }
};

// Something that waits for step 7.
struct Request {
    enum class Kind : std::uint8_t { destroy, add, remove, spawn };

    Kind kind = Kind::destroy;
    Id world = 0;
    std::uint32_t serial = 0;  // of the victim, the owner or the spawner
    Handle entity = none;      // the victim or the owner
    Id id = 0;                 // the change or the maker
    Id values = 0;             // in the list's words
    Origin origin;
};

struct Requests {
    std::vector<Request> list;
    std::vector<Word> words;
};

// A collider of `owner` touches `other`.
struct Contact {
    std::uint32_t owner_serial = 0;
    Id collider = 0;  // in Program::colliders
    std::uint32_t other_serial = 0;
    Handle owner = none;
    Handle other = none;
};

// A destroyed entity, and the played tick after which it can no longer be read.
struct Grave {
    Handle entity = none;
    double until = 0;
};

// What a world has beyond its row of the world table.
struct World {
    std::uint64_t seed = 0;
    std::vector<Handle> roster;                // all that can be read, in creation order
    std::vector<std::vector<Handle>> members;  // of each kind: the living, in creation order
    std::size_t living = 0;
    std::vector<Grave> graves;
    std::vector<DelayedMessage> delayed;  // a heap
    std::uint64_t delays_made = 0;
    std::vector<Contact> contacts;  // sorted by owner, collider and other
};

std::size_t width_of(std::span<const program::Type> types);

struct State {
    State(const program::Program& compiled, Id world_count);

    const program::Program* program;
    std::vector<Table> tables;
    std::vector<World> worlds;
    std::vector<Mailbox> mailboxes;
    Requests requests;
    Texts texts;
    std::uint16_t steps = 0;  // with several worlds, the clock of all their 16-bit timers

    const Identity& identity(Handle entity) const { return tables[table_of(entity)].identity(row_of(entity)); }
    Identity& identity(Handle entity) { return tables[table_of(entity)].identity(row_of(entity)); }
    Id world_of(Handle entity) const {
        return tables[table_of(entity)].shape().one_a_world ? row_of(entity) : identity(entity).world;
    }
    bool exists(Handle entity) const { return identity(entity).exists_as(entity); }
    bool readable(Handle entity) const { return identity(entity).readable_as(entity); }
    bool holds(Handle entity, program::Guard guard) const {
        return tables[table_of(entity)].holds(guard, row_of(entity));
    }

    // A word of a row, wherever the compiler put it.
    Word get(const Table& table, Id row, program::Operand operand) const {
        if (operand.place == program::Operand::Place::column) return table.words(operand.index)[row];
        if (operand.is_constant()) return program->constants[operand.index];
        return tables[operand.table].words(operand.index)[table.identity(row).world];
    }
    Word get(Handle entity, program::Operand operand) const {
        return get(tables[table_of(entity)], row_of(entity), operand);
    }
    double number(Handle entity, program::Operand operand) const { return program::to_number(get(entity, operand)); }
    Vec3 vec(Handle entity, const program::VecOperand& parts) const {
        return {number(entity, parts[0]), number(entity, parts[1]), number(entity, parts[2])};
    }
    void set(Handle entity, program::Operand column, Word word) {
        tables[table_of(entity)].words(column.index)[row_of(entity)] = word;
    }

    double world_number(Id world, Id column) const { return program::to_number(tables[0].words(column)[world]); }
    void set_world_number(Id world, Id column, double number) {
        tables[0].words(column)[world] = program::to_word(number);
    }
    std::uint16_t& world_small(Id world, Id column) { return tables[0].smalls(column)[world]; }

    const program::Command& command(Id mailbox, Id id) const;

    // Copies a message of that mailbox's layout.
    void repost(const Message& message, Id mailbox, const Mailbox& from, Mailbox& to) const {
        to.post(message, from.sender(message),
                {from.arguments(message), width_of(command(mailbox, message.command).arguments)});
    }

    // These two empty worlds, so that they can begin afresh. The first takes a bit for each world.
    void drop_what_waits(const std::uint64_t* which);
    void clear_world(Id world);
    // Forgets the texts that nothing refers to.
    void sweep_texts();
};

}  // namespace cbp::store
