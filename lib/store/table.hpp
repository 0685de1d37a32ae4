// The columns of all entities of one shape, in one allocation.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "program/layout.hpp"
#include "store/handle.hpp"

namespace cbp::store {

// Kernels work on whole vectors, so word columns are padded to 8 rows and small ones to 64.
class Table {
public:
    Table(const program::Shape& shape, Id id, bool has_many_worlds);

    Id id() const { return id_; }
    const program::Shape& shape() const { return *shape_; }
    // The rows in use, and the vacant ones among them.
    Id size() const { return static_cast<Id>(identities_.size()); }

    Word* words(Id column) { return data() + offsets_[column].now; }
    const Word* words(Id column) const { return data() + offsets_[column].now; }
    std::uint16_t* smalls(Id column) { return reinterpret_cast<std::uint16_t*>(words(column)); }
    const std::uint16_t* smalls(Id column) const { return reinterpret_cast<const std::uint16_t*>(words(column)); }

    // As the column was when the step began.
    const Word* past_words(Id column) const { return data() + offsets_[column].past; }
    const std::uint16_t* past_smalls(Id column) const {
        return reinterpret_cast<const std::uint16_t*>(past_words(column));
    }
    void copy_column(Id column, Id copy);
    void freeze_past(Id column, Id copy) { offsets_[column].past = offsets_[copy].now; }
    void thaw_past(Id column) { offsets_[column].past = offsets_[column].now; }

    // Of a column that counts, and may be of either width.
    double count(Id column, Id row) const {
        return shape_->columns[column] == program::Width::small ? smalls(column)[row]
                                                                : program::to_number(words(column)[row]);
    }
    void set_count(Id column, Id row, double count);

    // For when something other than compiled code has written to the columns.
    void renew_copies();

    bool holds(program::Guard guard, Id row) const { return guard.always() || guard.admits(smalls(guard.column)[row]); }

    Identity& identity(Id row) { return identities_[row]; }
    const Identity& identity(Id row) const { return identities_[row]; }
    // By row, if there are several worlds and a world may have several rows.
    const Id* worlds() const { return worlds_.data(); }
    Handle handle(Id row) const {
        return id_ == program::world_table ? none : make_handle(id_, row, identities_[row].generation());
    }

    // A bit for each row that acts in this tick: it is alive, and its world is neither paused nor over.
    const std::uint64_t* playing() const { return playing_.data(); }
    bool is_playing(Id row) const { return (playing_[row / 64] >> (row % 64) & 1) != 0; }
    bool any_playing() const { return playing_count_ != 0; }
    void set_playing(Id row, bool playing) {
        if (playing == is_playing(row)) return;
        playing_[row / 64] ^= std::uint64_t{1} << (row % 64);
        playing_count_ = playing ? playing_count_ + 1 : playing_count_ - 1;
    }

    void reserve(std::size_t more);
    // A row with every column zero.
    Id take_row(Id world);
    void release_row(Id row);
    void clear(Id column, std::span<const Id> rows);
    void clear(std::span<const Id> rows);
    // Until then, every handle into it can be read, once its entity has its values.
    bool has_released_rows() const { return has_released_rows_; }

private:
    struct alignas(64) Line {
        std::array<Word, 8> words;
    };
    struct Offset {
        std::size_t now = 0;
        std::size_t past = 0;
    };

    Word* data() { return reinterpret_cast<Word*>(lines_.data()); }
    const Word* data() const { return reinterpret_cast<const Word*>(lines_.data()); }
    std::size_t bytes_in_use(Id column) const;
    void grow_to(std::size_t rows);

    const program::Shape* shape_;
    Id id_;
    std::size_t capacity_ = 0;
    std::size_t playing_count_ = 0;
    bool has_many_worlds_;
    bool has_released_rows_ = false;
    std::vector<Line> lines_;
    std::vector<Offset> offsets_;
    std::vector<Identity> identities_;
    std::vector<std::uint64_t> playing_;
    std::vector<Id> worlds_;
    std::vector<Id> vacant_;
};

}  // namespace cbp::store
