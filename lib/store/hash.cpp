// Sums a term for each value that is not zero, so neither the order of columns nor an unused one can matter.
#include <xxhash.h>

#include "base/random.hpp"
#include "store/logical.hpp"

namespace cbp::store {
namespace {

using program::Kind;
using program::Operand;

std::uint64_t hash_text(std::string_view text) { return text.empty() ? 0 : XXH3_64bits(text.data(), text.size()); }

// The kind and the place of a word are settled once, outside the loop over rows.
void add_word(const State& state, const Table& table, const program::Slot& slot, Operand word, std::uint64_t key,
              std::span<const Id> rows, std::span<std::uint64_t> sums) {
    const program::Guard guard = slot.guard;
    const std::uint16_t* guarding = guard.always() ? nullptr : table.smalls(guard.column);
    const auto add = [&](auto value_of) {
        for (std::size_t at = 0; at < rows.size(); ++at) {
            const Word value = value_of(rows[at]);
            const bool counts = (value != 0) & (guarding == nullptr || guard.admits(guarding[rows[at]]));
            sums[at] += random::mix(value + key) & (std::uint64_t{0} - std::uint64_t{counts});
        }
    };
    const auto unsigned_zero = [](Word number) { return program::to_word(program::to_number(number) + 0.0); };
    const Kind kind = slot.type.kind;
    const auto any_word = [&](Id row) { return slot_word(state, table, row, word); };
    if (kind == Kind::text) return add([&](Id row) { return hash_text(state.texts[any_word(row)]); });
    if (kind == Kind::entity) return add([&](Id row) { return entity_number(state, any_word(row)); });
    if (word.is_constant() && any_word(0) == 0) return;
    if (word.place != Operand::Place::column || table.shape().columns[word.index] == program::Width::small)
        return add([&](Id row) { return kind == Kind::bits ? any_word(row) : unsigned_zero(any_word(row)); });
    add([=, words = table.words(word.index)](Id row) {
        return kind == Kind::bits ? words[row] : unsigned_zero(words[row]);
    });
}

void add_slots(const State& state, const Table& table, std::span<const Id> rows, std::span<std::uint64_t> sums) {
    for (const program::Slot& slot : table.shape().slots) {
        if (slot.role == program::Slot::Role::observer) continue;
        std::uint64_t key = hash_text(slot.name);
        for (const Operand word : slot.words)
            add_word(state, table, slot, word, key = random::mix(key + 1), rows, sums);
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
