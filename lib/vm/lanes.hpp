// Code runs for many rows at once, one in each lane. A mask has a bit for each lane.
#pragma once

#include <bit>
#include <cstdint>

#include "program/value.hpp"

namespace cbp::vm {

using program::Id;
using program::Word;
using MaskWord = std::uint64_t;

constexpr Id mask_words(Id lanes) { return (lanes + 63) / 64; }

// The size of the parts, in whole words of a mask, when rows are cut into the fewest equal ones of at most `most`.
// Their number is a multiple of `multiple`.
constexpr Id even_part(Id rows, Id most, Id multiple = 1) {
    const Id parts = (rows + multiple * most - 1) / (multiple * most) * multiple;
    return mask_words((rows + parts - 1) / parts) * 64;
}

// An operand, lane by lane.
struct Lanes {
    Word* data = nullptr;
    const Id* index = nullptr;

    Word& operator[](std::size_t lane) const { return data[index[lane]]; }
    double number(std::size_t lane) const { return program::to_number((*this)[lane]); }
};

inline bool is_set(const MaskWord* mask, Id lane) { return (mask[lane / 64] >> (lane % 64) & 1) != 0; }
inline void set_bit(MaskWord* mask, Id lane) { mask[lane / 64] |= MaskWord{1} << (lane % 64); }
inline void put_bit(MaskWord* mask, Id lane, bool value) {
    mask[lane / 64] = (mask[lane / 64] & ~(MaskWord{1} << (lane % 64))) | MaskWord{value} << (lane % 64);
}

inline bool any_set(const MaskWord* mask, Id words) {
    for (Id word = 0; word < words; ++word) {
        if (mask[word] != 0) return true;
    }
    return false;
}

// Of a mask that is not empty.
inline Id first_set(const MaskWord* mask) {
    Id word = 0;
    while (mask[word] == 0) ++word;
    return word * 64 + std::countr_zero(mask[word]);
}

inline void set_first(MaskWord* mask, Id lanes) {
    for (Id word = 0; word < lanes / 64; ++word) mask[word] = ~MaskWord{0};
    if (lanes % 64 != 0) mask[lanes / 64] = (MaskWord{1} << (lanes % 64)) - 1;
}

template <class Visit>
[[gnu::always_inline]] inline void for_each_lane(const MaskWord* mask, Id words, Visit visit) {
    for (Id word = 0; word < words; ++word) {
        for (MaskWord bits = mask[word]; bits != 0; bits &= bits - 1) visit(word * 64 + std::countr_zero(bits));
    }
}

// How many lanes are set, if they are the first ones and reach the last word. Otherwise no_id.
[[gnu::always_inline]] inline Id leading_lanes(const MaskWord* mask, Id words) {
    Id full = 0;
    while (full + 1 < words && mask[full] == ~MaskWord{0}) ++full;
    if (full + 1 < words || (mask[full] & (mask[full] + 1)) != 0) return program::no_id;
    return full * 64 + std::countr_one(mask[full]);
}

// For hot loops. A packed frame mostly has all its lanes active, and then they can be counted through.
template <class Visit>
[[gnu::always_inline]] inline void run_through_lanes(const MaskWord* mask, Id words, Visit visit) {
    const std::size_t count = leading_lanes(mask, words);
    if (count == program::no_id) return for_each_lane(mask, words, visit);
    for (std::size_t lane = 0; lane < count; ++lane) visit(lane);
}

// Sets `out` to what the test says of each active lane.
template <class Test>
[[gnu::always_inline]] inline void test_each_lane(MaskWord* out, const MaskWord* active, Id words, Test test) {
    for (Id word = 0; word < words; ++word) {
        MaskWord result = 0;
        for (MaskWord bits = active[word]; bits != 0; bits &= bits - 1) {
            const int bit = std::countr_zero(bits);
            result |= MaskWord{test(word * 64 + bit)} << bit;
        }
        out[word] = result;
    }
}

}  // namespace cbp::vm
