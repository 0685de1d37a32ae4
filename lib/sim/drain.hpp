// Empties the queues in a mailbox: step 4, and the start of each component's turn in step 6.
#pragma once

#include "sim/context.hpp"

namespace cbp::sim {

// Works in rounds. Each takes the next command of every row that has one, and runs each handler on its rows at once.
class Drain {
public:
    explicit Drain(Context& context) : context_(context) {}

    void run(Id mailbox);

private:
    struct Progress {
        Id later_rounds = 0;
        Id own_sends = 0;
    };

    void sort_into_rounds(Id mailbox);
    void keep_for_later(const store::Message& message, Id mailbox);
    void enqueue(Id message);
    void run_round(PlainVector<Id>& round);
    void handle(std::span<const Id> messages);
    Id handler_for(Id command) const;
    void record(const store::Message& message);
    void take_own_sends(std::size_t first_effect);

    Context& context_;
    const program::MailboxLayout* layout_ = nullptr;
    store::Table* table_ = nullptr;
    store::Mailbox mail_;
    // By row, and all zero between drains. Most rows get one command, and then only their bit is touched.
    std::vector<vm::MaskWord> has_mail_;
    std::vector<Progress> progress_;
    std::vector<PlainVector<Id>> rounds_;
    std::size_t round_count_ = 0;
    bool has_mixed_commands_ = false;
    PlainVector<Id> current_, spare_, rows_, progressed_;
    PlainVector<const Word*> arguments_;
};

// Queues the delayed commands that are due.
void deliver_delayed(Context& context, Id world);

}  // namespace cbp::sim
