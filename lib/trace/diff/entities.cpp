#include "trace/diff/entities.hpp"

#include <map>
#include <utility>

#include "trace/diff/hash.hpp"

namespace cbp::trace::diff {
namespace {

constexpr std::size_t first_slots = 64;  // a power of two

bool only_timing(Change change) { return change == Change::drifting || change == Change::shifted; }

}  // namespace

Entities::Entities(const Options& options) : ledger_{options}, slots_(first_slots) {}

void Entities::take(Side side, const Entry& entry) {
    Entity& entity = find_or_add(key_of(entry));
    if (!entity.timeline) {
        entity.timeline = std::make_unique<Timeline>(entity.agreed);
        ++ledger_.timelines;
    }
    entity.timeline->take(side, entry, ledger_);
}

void Entities::take_from_both(std::span<const Entry> entries, std::uint64_t right_offset) {
    // With many entities both steps of a lookup miss the cache. Separate passes let those misses overlap.
    if (keys_.size() < entries.size()) keys_.resize(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
        keys_[i] = key_of(entries[i]);
        __builtin_prefetch(&home_of(keys_[i].hash));
    }
    for (std::size_t i = 0; i < entries.size(); ++i) {
        if (const Slot slot = home_of(keys_[i].hash); slot.entity != 0) __builtin_prefetch(&entities_[slot.entity - 1]);
    }
    for (std::size_t i = 0; i < entries.size(); ++i) {
        Entity& entity = find_or_add(keys_[i]);
        if (entity.timeline) {
            entity.timeline->take_from_both(entries[i], entries[i].line_number + right_offset, ledger_);
        } else {
            ++entity.agreed;
        }
    }
}

std::optional<Pair> Entities::finish(const Sides<std::uint64_t>& last_ticks, Result& result) {
    std::multimap<std::pair<bool, Place>, EntitySummary> listed;
    for (Entity& entity : entities_) {
        std::optional<EntitySummary> summary;
        if (entity.timeline) summary = entity.timeline->finish(last_ticks, ledger_);
        entity.timeline.reset();
        if (!summary) {
            ++result.matching_entities;
            continue;
        }
        ++result.entities_by_change[static_cast<std::size_t>(summary->change)];
        summary->name = entity.name;
        const std::pair rank(only_timing(summary->change), place_of(summary->first));
        listed.emplace(rank, std::move(*summary));
        if (listed.size() > ledger_.options.max_entities) listed.erase(std::prev(listed.end()));
    }
    for (auto& [rank, summary] : listed) result.entities.push_back(std::move(summary));
    return ledger_.earliest_fault;
}

Entities::Key Entities::key_of(const Entry& entry) {
    const std::string_view name = entry.subject();
    return {name, static_cast<std::uint32_t>(hash_of(name))};
}

Entities::Entity& Entities::find_or_add(const Key& key) {
    std::uint32_t probe = key.hash;
    for (; home_of(probe).entity != 0; ++probe) {
        const Slot slot = home_of(probe);
        if (slot.hash == key.hash && entities_[slot.entity - 1].name == key.name) return entities_[slot.entity - 1];
    }
    entities_.push_back({std::string(key.name)});
    home_of(probe) = {key.hash, static_cast<std::uint32_t>(entities_.size())};
    if (entities_.size() * 4 > slots_.size()) grow();
    return entities_.back();
}

void Entities::grow() {
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(slots_.size() * 2))) {
        if (slot.entity == 0) continue;
        std::uint32_t probe = slot.hash;
        while (home_of(probe).entity != 0) ++probe;
        home_of(probe) = slot;
    }
}

}  // namespace cbp::trace::diff
