#include "store/table.hpp"

#include <algorithm>
#include <cstring>

#include "program/operations.hpp"

namespace cbp::store {
namespace {

using program::Width;

constexpr std::size_t round_up(std::size_t count, std::size_t unit) { return (count + unit - 1) / unit * unit; }

// Columns whose addresses agree in their low 12 bits make loads wait for unrelated stores, so long ones are skewed.
std::size_t column_words(Width width, std::size_t rows) {
    const std::size_t words = width == Width::word ? rows : round_up(rows, 64) / 4;
    return words >= 512 ? round_up(words, 512) + 72 : words;
}

}  // namespace

Table::Table(const program::Shape& shape, Id id, bool has_many_worlds)
    : shape_(&shape), id_(id), has_many_worlds_(has_many_worlds), offsets_(shape.columns.size()) {}

std::size_t Table::bytes_in_use(Id column) const {
    return size() * (shape_->columns[column] == Width::word ? sizeof(Word) : sizeof(std::uint16_t));
}

void Table::copy_column(Id column, Id copy) {
    if (size() != 0) std::memcpy(words(copy), words(column), bytes_in_use(column));
}

void Table::renew_copies() {
    for (const auto [column, copy] : shape_->kept_shadows) copy_column(column, copy);
    for (const auto [column, copy] : shape_->narrow_copies) {
        for (Id row = 0; row < size(); ++row)
            smalls(copy)[row] = program::narrow(program::to_number(words(column)[row]));
    }
}

void Table::set_count(Id column, Id row, double count) {
    if (shape_->columns[column] == Width::small)
        smalls(column)[row] = static_cast<std::uint16_t>(count);
    else
        words(column)[row] = program::to_word(count);
}

void Table::reserve(std::size_t more) {
    const std::size_t needed = size() + more - std::min(more, vacant_.size());
    if (needed > capacity_) grow_to(std::max(needed, capacity_ + capacity_ / 2));
}

void Table::grow_to(std::size_t rows) {
    capacity_ = round_up(rows, 8);
    std::size_t total = 0;
    for (const Width width : shape_->columns) total += column_words(width, capacity_);

    std::vector<Line> lines(total / 8);
    std::size_t offset = 0;
    for (Id column = 0; column < offsets_.size(); ++column) {
        if (size() != 0) std::memcpy(&lines[offset / 8], words(column), bytes_in_use(column));
        offsets_[column] = {offset, offset};
        offset += column_words(shape_->columns[column], capacity_);
    }
    lines_ = std::move(lines);
    identities_.reserve(capacity_);
    playing_.resize(round_up(capacity_, 64) / 64);
}

void Table::clear(Id column, std::span<const Id> rows) {
    const auto clear_in = [rows](auto* values) {
        for (const Id row : rows) values[row] = 0;
    };
    if (shape_->columns[column] == Width::word)
        clear_in(words(column));
    else
        clear_in(smalls(column));
}

void Table::clear(std::span<const Id> rows) {
    for (Id column = 0; column < offsets_.size(); ++column) clear(column, rows);
}

Id Table::take_row(Id world) {
    Id row = size();
    if (shape_->one_a_world) {
        row = world;
        if (row >= size()) {
            reserve(row + 1 - size());
            identities_.resize(row + 1);
        }
        clear({&row, 1});
    } else if (vacant_.empty()) {
        reserve(1);
        identities_.emplace_back();
    } else {
        row = vacant_.back();
        vacant_.pop_back();
        clear({&row, 1});
    }
    identities_[row].world = world;
    if (has_many_worlds_ && !shape_->one_a_world) {
        worlds_.resize(size());
        worlds_[row] = world;
    }
    return row;
}

void Table::release_row(Id row) {
    set_playing(row, false);
    has_released_rows_ = true;
    Identity& identity = identities_[row];
    // A world's own row keeps generation 0, as handles to it end with the world. One that is worn out is retired.
    const bool is_reused = !shape_->one_a_world && identity.generation() != last_generation;
    identity.stamp = is_reused ? (identity.generation() + 1) << 2 : 0;
    if (is_reused) vacant_.push_back(row);
}

}  // namespace cbp::store
