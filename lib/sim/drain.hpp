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
        Id queued = 0;
        Id own_sends = 0;
    };

    void sort_into_rounds(Id mailbox);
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
    std::vector<Progress> progress_;  // by row; all zero between drains
    std::vector<PlainVector<Id>> rounds_;
    std::size_t round_count_ = 0;
    PlainVector<Id> current_, spare_, rows_;
    PlainVector<const Word*> arguments_;
};

// Queues the delayed commands that are due.
void deliver_delayed(Context& context, Id world);

}  // namespace cbp::sim
