// The lanes that a piece of code runs on, their registers, and the stack that those live on.
#pragma once

#include <memory>
#include <vector>

#include "program/code.hpp"
#include "store/table.hpp"
#include "vm/kernels.hpp"

namespace cbp::vm {

constexpr Id largest_batch = 16384;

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
