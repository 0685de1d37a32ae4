// Finds where an entity keeps a field.
#pragma once

#include <algorithm>

#include "store/state.hpp"
#include "vm/kernels.hpp"

namespace cbp::vm {

// Of a field that the table's entities always have, in columns of their own or as constants.
inline Streams past_columns(const store::State& state, Id field, Id table) {
    const program::Program& program = *state.program;
    const auto place = std::ranges::lower_bound(program.fields[field].places, table, {}, &program::Field::Place::table);
    Streams columns;
    for (std::size_t part = 0; part < place->words.size(); ++part) {
        const program::Operand word = place->words[part];
        columns[part] = word.is_constant() ? Stream{&program.constants[word.index], true}
                                           : Stream{state.tables[table].past_words(word.index)};
    }
    return columns;
}

// Copies such a field of these entities, a vec, into three columns.
inline void gather_vecs(const store::State& state, Id field, std::span<const store::Handle> entities,
                        const std::array<Word*, 3>& out) {
    for (std::size_t at = 0; at < entities.size();) {
        const Id table = store::table_of(entities[at]);
        const Streams from = past_columns(state, field, table);
        do {
            for (std::size_t axis = 0; axis < 3; ++axis)
                out[axis][at] = from[axis].data[from[axis].uniform ? 0 : store::row_of(entities[at])];
        } while (++at < entities.size() && store::table_of(entities[at]) == table);
    }
}

// A row number is only out of range after a fault.
inline std::size_t row_number(Lanes rows, Id lane, std::size_t count) {
    const double row = rows.number(lane);
    return row >= 0 && row < static_cast<double>(count) ? static_cast<std::size_t>(row) : 0;
}

enum class Moment { step_start, now };

// Lanes mostly refer to entities of one table, so it remembers the last.
class PlaceFinder {
public:
    using Place = program::Field::Place;

    PlaceFinder(const store::State& state, Id field, Moment moment)
        : state_(state), places_(state.program->fields[field].places), moment_(moment) {}

    // Null if the entity cannot be read, or lacks the field.
    [[gnu::always_inline]] const Place* find(store::Handle entity) {
        if (store::table_of(entity) != table_id_) [[unlikely]]
            turn_to(store::table_of(entity));
        const Id row = store::row_of(entity);
        if (!table_->identity(row).readable_as(entity)) return nullptr;
        for (const Place* place = first_; place != end_; ++place) {
            const program::Guard guard = place->guard;
            if (guard.always()) return place;
            const auto* values =
                moment_ == Moment::now ? table_->smalls(guard.column) : table_->past_smalls(guard.column);
            if (guard.admits(values[row])) return place;
        }
        return nullptr;
    }

    // Of the entity that was last found.
    [[gnu::always_inline]] Word word(store::Handle entity, program::Operand operand) const {
        const Id row = store::row_of(entity);
        if (operand.place != program::Operand::Place::column) return state_.get(*table_, row, operand);
        return (moment_ == Moment::now ? table_->words(operand.index) : table_->past_words(operand.index))[row];
    }

    Vec3 vec(store::Handle entity, const Place& place) const {
        const auto part = [&](std::size_t axis) { return program::to_number(word(entity, place.words[axis])); };
        return {part(0), part(1), part(2)};
    }

private:
    void turn_to(Id table) {
        table_id_ = table;
        table_ = &state_.tables[table];
        const auto [first, end] = std::ranges::equal_range(places_, table, {}, &Place::table);
        first_ = std::to_address(first);
        end_ = std::to_address(end);
    }

    const store::State& state_;
    const std::vector<Place>& places_;
    Moment moment_;
    Id table_id_ = program::no_id;
    const store::Table* table_ = nullptr;
    const Place* first_ = nullptr;
    const Place* end_ = nullptr;
};

}  // namespace cbp::vm
