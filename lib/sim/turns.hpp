// Runs a step's entries one entity at a time, in creation order. No result can tell, but the host's functions can.
#pragma once

#include <span>

#include "sim/context.hpp"

namespace cbp::sim {

class Turns {
public:
    explicit Turns(Context& context) : context_(context) {}

    // Its mail, and its block for the rows that are playing.
    void add(const program::Step::Entry& entry);
    // Only its block.
    void add(const program::Step::Entry& entry, std::span<const Id> rows);
    void take() {
        if (!turns_.empty()) take_all();
    }

private:
    // A message, or with none the block. An entity's own are kept in the order in which they were added.
    struct Turn {
        std::uint32_t serial = 0;
        Id row = 0;
        const program::Step::Entry* entry = nullptr;
        Id message = no_id;  // in mail_
    };

    void take_all();

    Context& context_;
    std::vector<Turn> turns_;
    store::Mailbox mail_;
};

}  // namespace cbp::sim
