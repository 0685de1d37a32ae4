// How values are held: every one is a 64-bit word, and a vec is three.
#pragma once

#include <bit>
#include <compare>
#include <cstdint>

namespace cbp::program {

using Word = std::uint64_t;
using Id = std::uint32_t;  // a place in one of the program's lists
constexpr Id no_id = ~Id{0};

constexpr Word to_word(double number) { return std::bit_cast<Word>(number); }
constexpr double to_number(Word word) { return std::bit_cast<double>(word); }

enum class Kind : std::uint8_t {
    number,
    boolean,  // the number 0 or 1
    text,     // an id in the pool of texts
    vec,
    entity,   // a store::Handle
    row,      // the number of a table's row, from 0
    bits,     // the engine's own, such as a random stream
    unknown,  // of code that has an error; it fits anything, so that one mistake gives one message
};

struct Type {
    Kind kind = Kind::unknown;
    Id table = 0;  // of a row, in Program::enumerations

    constexpr Type() = default;
    constexpr Type(Kind of, Id in_table = 0) : kind(of), table(in_table) {}

    constexpr unsigned width() const { return kind == Kind::vec ? 3 : 1; }
    bool operator==(const Type&) const = default;
};

// Where an instruction finds a value, or leaves one.
struct Operand {
    enum class Place : std::uint8_t {
        none,
        constant,
        word,    // a register with a word for each lane
        mask,    // a register with a bit for each lane
        column,  // of the lane's own row
        shared,  // a column of `table`, which has one row for each world, as it was when the step began
        clock,   // a small column of the world table, read as a number
    };

    Place place = Place::none;
    std::uint16_t table = 0;
    Id index = 0;

    static constexpr Operand column(Id index) { return {Place::column, 0, index}; }
    static constexpr Operand shared(Id table, Id index) {
        return {Place::shared, static_cast<std::uint16_t>(table), index};
    }

    explicit operator bool() const { return place != Place::none; }
    bool is_constant() const { return place == Place::constant; }
    bool is_register() const { return place == Place::word || place == Place::mask; }
    bool is_stored() const { return place == Place::column || place == Place::shared; }
    auto operator<=>(const Operand&) const = default;
};

// Holds where a small column is in [low, high): a state is active, or a component is present.
struct Guard {
    Id column = no_id;  // none: it always holds
    std::uint16_t low = 0;
    std::uint16_t high = 0;

    bool always() const { return column == no_id; }
    bool admits(std::uint16_t value) const { return value >= low && value < high; }
};

}  // namespace cbp::program
