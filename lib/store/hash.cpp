// Sums a term for each value that is not zero, so neither the order of columns nor an unused one can matter.
#include <xxhash.h>

#include "base/random.hpp"
#include "store/logical.hpp"

namespace cbp::store {
namespace {

using program::Kind;
using program::Operand;

std::uint64_t hash_text(std::string_view text) { return text.empty() ? 0 : XXH3_64bits(text.data(), text.size()); }

std::uint64_t term(const State& state, Kind kind, std::uint64_t key, Word word) {
    if (kind == Kind::text)
        word = hash_text(state.texts[word]);
    else if (kind == Kind::entity)
        word = entity_number(state, word);
    else if (kind != Kind::bits)
        word = program::to_word(program::to_number(word) + 0.0);
    return word == 0 ? 0 : random::mix(word + key);
}

void add_slots(const State& state, const Table& table, std::span<const Id> rows, std::span<std::uint64_t> sums) {
    for (const program::Slot& slot : table.shape().slots) {
        if (slot.role == program::Slot::Role::observer) continue;
        std::uint64_t key = hash_text(slot.name);
        for (const Operand word : slot.words) {
            key = random::mix(key + 1);
            for (std::size_t at = 0; at < rows.size(); ++at) {
                const std::uint64_t value = term(state, slot.type.kind, key, slot_word(state, table, rows[at], word));
                sums[at] += table.holds(slot.guard, rows[at]) ? value : 0;
            }
        }
    }
}

}  // namespace

std::uint64_t hash_world(const State& state, Id world) {
    std::uint64_t total = 0;
    add_slots(state, state.tables[program::world_table], {&world, 1}, {&total, 1});

    constexpr std::size_t most_at_once = 1024;
    std::vector<Id> rows;
    std::vector<std::uint64_t> sums;
    const std::vector<Handle>& roster = state.worlds[world].roster;
    for (std::size_t first = 0; first < roster.size(); first += rows.size()) {
        const Table& table = state.tables[table_of(roster[first])];
        const Id maker = state.identity(roster[first]).name.maker;
        rows.clear();
        for (std::size_t at = first;
             at < roster.size() && rows.size() < most_at_once && state.identity(roster[at]).name.maker == maker; ++at) {
            rows.push_back(row_of(roster[at]));
        }
        sums.assign(rows.size(), hash_text(state.program->texts[state.program->makers[maker].base]));
        add_slots(state, table, rows, sums);
        for (std::size_t at = 0; at < rows.size(); ++at) {
            const Identity& identity = table.identity(rows[at]);
            const std::uint64_t who = random::mix(std::uint64_t{identity.serial} << 32 | identity.name.index) +
                                      static_cast<unsigned>(identity.life());
            total += random::mix(random::mix(sums[at]) + who);
        }
    }

    ByteWriter queues;
    write_queues(state, world, queues);
    return XXH3_64bits_withSeed(queues.bytes.data(), queues.bytes.size(), total);
}

}  // namespace cbp::store
