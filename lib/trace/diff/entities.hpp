// Sorts the events of both traces by entity.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "trace/diff/timeline.hpp"

namespace cbp::trace::diff {

class Entities {
public:
    explicit Entities(const Options& options);

    // Ticks must not go backwards from call to call, whichever the side.
    void take(Side side, const Entry& entry);
    // Events that both sides have, with the left line numbers. Adding `right_offset`, modulo 2^64, gives the right's.
    void take_from_both(std::span<const Entry> entries, std::uint64_t right_offset);

    // Fills in the result's entities and their counts, and gives the earliest pair that breaks the tolerance.
    std::optional<Pair> finish(const Sides<std::uint64_t>& last_ticks, Result& result);

private:
    // Most entities never differ, and cost only this.
    struct Entity {
        std::string name;
        std::uint64_t agreed = 0;  // until it has a timeline
        std::unique_ptr<Timeline> timeline;
    };

    struct Slot {
        std::uint32_t hash = 0;
        std::uint32_t entity = 0;  // from 1; 0 is free
    };

    struct Key {
        std::string_view name;
        std::uint32_t hash = 0;
    };

    static Key key_of(const Entry& entry);
    Slot& home_of(std::uint32_t hash) { return slots_[hash & (slots_.size() - 1)]; }
    Entity& find_or_add(const Key& key);
    void grow();

    Ledger ledger_;
    std::vector<Entity> entities_;
    // Open addressing, so that a batch can prefetch: a lookup for every event is the main cost of a comparison.
    std::vector<Slot> slots_;
    std::vector<Key> keys_;
};

}  // namespace cbp::trace::diff
