// The lanes that a piece of code runs on, their registers, and the stack that those live on.
#pragma once

#include <bit>
#include <memory>
#include <vector>

#include "program/code.hpp"
#include "store/table.hpp"
#include "vm/kernels.hpp"

namespace cbp::vm {

constexpr Id largest_batch = 16384;

constexpr Id mask_words(Id lanes) { return (lanes + 63) / 64; }

struct Frame {
    const program::Block* block = nullptr;
    store::Table* table = nullptr;
    Id count = 0;
    // A lane's row is base + rows[lane]. A dense frame's rows are consecutive, and start at a multiple of 64.
    Id base = 0;
    const Id* rows = nullptr;
    bool dense = false;

    Id stride = 0;  // of the word registers
    Id words = 0;   // of a mask
    Word* word_registers = nullptr;
    MaskWord* mask_registers = nullptr;
    const Word* const* arguments = nullptr;  // by lane, in a block's first frame

    Id row(Id lane) const { return base + rows[lane]; }
    Word* word(program::Operand operand) const { return word_registers + std::size_t{operand.index} * stride; }
    MaskWord* mask(program::Operand operand) const { return mask_registers + std::size_t{operand.index} * words; }
};

// An operand, lane by lane.
struct Lanes {
    Word* data = nullptr;
    const Id* index = nullptr;

    Word& operator[](Id lane) const { return data[index[lane]]; }
    double number(Id lane) const { return program::to_number((*this)[lane]); }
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

// Memory that is taken and given back in nested order. What it hands out stays put, and holds old values.
class Stack {
public:
    // Gives back, when it ends, all that was taken in its lifetime.
    class Level {
    public:
        explicit Level(Stack& stack) : stack_(stack), top_(stack.top_), end_(stack.end_), next_(stack.next_) {}
        Level(const Level&) = delete;
        Level& operator=(const Level&) = delete;
        ~Level() {
            stack_.top_ = top_;
            stack_.end_ = end_;
            stack_.next_ = next_;
        }

    private:
        Stack& stack_;
        std::byte* top_;
        std::byte* end_;
        std::size_t next_;
    };

    template <class T>
    T* take(std::size_t count) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): some lists are of pointers
        const std::size_t bytes = (count * sizeof(T) + 63) / 64 * 64;
        if (bytes > static_cast<std::size_t>(end_ - top_)) [[unlikely]]
            next_chunk(bytes);
        T* taken = reinterpret_cast<T*>(top_);
        top_ += bytes;
        return taken;
    }

private:
    struct alignas(64) Line {
        std::array<std::byte, 64> bytes;
    };
    void next_chunk(std::size_t bytes);

    std::vector<std::vector<Line>> chunks_;
    std::size_t next_ = 0;
    std::byte* top_ = nullptr;
    std::byte* end_ = nullptr;
};

}  // namespace cbp::vm
