// Tells worlds apart by their relevant part alone.
#pragma once

#include <span>
#include <vector>

#include "explore/analysis/relevance.hpp"
#include "store/state.hpp"

namespace cbp::explore {

// With 128 bits, a billion states collide less than once in 10^20 searches.
struct Fingerprint {
    std::uint64_t low = 0;
    std::uint64_t high = 0;

    static Fingerprint of(std::span<const Word> words);
    bool operator==(const Fingerprint&) const = default;

    struct Hash {
        std::size_t operator()(const Fingerprint& print) const noexcept { return print.low; }
    };
};

// Appends the relevant part of world 0, with times made relative, counts capped, and entities told by their order.
void append_essence(const store::State& state, const Relevance& relevance, std::vector<Word>& words);

bool has_value(const store::Table& table, Id row, const Relevance::Column& column);
bool matters(const store::State& state, const Relevance& relevance, Id mailbox, const store::Message& message);

}  // namespace cbp::explore
