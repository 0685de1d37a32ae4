// A world's state by name and in creation order, free of tables, rows and handles. docs/snapshots.md has the format.
#pragma once

#include "store/bytes.hpp"
#include "store/state.hpp"

namespace cbp::store {

// The same on every machine and for every layout. What expectations and metrics remember is left out.
std::uint64_t hash_world(const State& state, Id world);

void save_world(const State& state, Id world, ByteWriter& out);
// Into a world that is empty. Throws SnapshotError.
void load_world(State& state, Id world, ByteReader& in);

// The parts of the above.

// The word that a slot has in a row, whether it is in a column of either width or constant.
inline Word slot_word(const State& state, const Table& table, Id row, program::Operand word) {
    const bool is_small =
        word.place == program::Operand::Place::column && table.shape().columns[word.index] == program::Width::small;
    return is_small ? program::to_word(table.smalls(word.index)[row]) : state.get(table, row, word);
}
// 0 for none, 1 for one that can no longer be read, and otherwise one more than its serial.
std::uint64_t entity_number(const State& state, Handle entity);
void write_value(const State& state, program::Type type, const Word* words, ByteWriter& out);
// All that waits for a later step: commands, pushes, delayed sends, requests, contacts and graves.
void write_queues(const State& state, Id world, ByteWriter& out);

}  // namespace cbp::store
