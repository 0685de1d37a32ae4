// Branches, loops and calls.
#include <algorithm>

#include "vm/interpreter.hpp"

namespace cbp::vm {

using program::Leaving;

Frame Interpreter::pack(const Frame& frame, std::span<const Id> chosen, std::span<const Operand> registers) {
    const auto count = static_cast<Id>(chosen.size());
    Frame packed{frame.block, frame.table, count, frame.base, chosen.data()};
    if (!frame.dense) {
        Id* rows = stack_.take<Id>(count);
        for (Id lane = 0; lane < count; ++lane) rows[lane] = frame.rows[chosen[lane]];
        packed.rows = rows;
    }
    allocate(packed);
    for (const Operand reg : registers) {
        if (reg.place == Operand::Place::word) {
            const Word* from = frame.word(reg);
            Word* to = packed.word(reg);
            for (Id lane = 0; lane < count; ++lane) to[lane] = from[chosen[lane]];
        } else if (reg.place == Operand::Place::mask) {
            kernels_.pick_bits(packed.mask(reg), frame.mask(reg), chosen.data(), count);
        }
    }
    return packed;
}

void Interpreter::run_packed(const Frame& frame, const Instruction& in, std::span<const Id> chosen, MaskWord* active) {
    const Stack::Level level(stack_);
    const Frame packed = pack(frame, chosen, in.inputs);
    MaskWord* staying = stack_.take<MaskWord>(packed.words);
    set_first(staying, packed.count);
    execute(packed, &in + 1, end_of(frame, in), staying);

    for (const Operand reg : in.outputs) {
        for (Id lane = 0; lane < packed.count; ++lane) {
            if (reg.place == Operand::Place::word)
                frame.word(reg)[chosen[lane]] = packed.word(reg)[lane];
            else
                put_bit(frame.mask(reg), chosen[lane], is_set(packed.mask(reg), lane));
        }
    }
    if (active == nullptr || in.leaving == Leaving::never) return;
    MaskWord* left = stack_.take<MaskWord>(packed.words);
    set_first(left, packed.count);
    for (Id word = 0; word < packed.words; ++word) left[word] ^= staying[word];
    for_each_lane(left, packed.words, [&](Id lane) { put_bit(active, chosen[lane], false); });
}

void Interpreter::branch(const Frame& frame, const Instruction& in, const MaskWord* condition, MaskWord* active) {
    if (frame.words == 1) {
        const MaskWord entering = *condition & *active;
        if (entering == 0) return;
        MaskWord staying = entering;
        execute(frame, &in + 1, end_of(frame, in), &staying);
        *active &= ~entering | staying;
        return;
    }

    const Stack::Level level(stack_);
    const Id words = frame.words;
    MaskWord* taken = stack_.take<MaskWord>(words);
    const Id count = kernels_.take(taken, condition, active, words, in.leaving == Leaving::always);
    if (count == 0) return;
    if (count * in.sparseness < frame.count) {
        Id* chosen = stack_.take<Id>(count + 8);
        kernels_.list_lanes(chosen, taken, words, count);
        return run_packed(frame, in, {chosen, count}, in.leaving == Leaving::always ? nullptr : active);
    }
    if (in.leaving == Leaving::sometimes) kernels_.toggle(active, taken, words);
    execute(frame, &in + 1, end_of(frame, in), taken);
    if (in.leaving == Leaving::sometimes) kernels_.toggle(active, taken, words);
}

void Interpreter::scope(const Frame& frame, const Instruction& in, const MaskWord* active) {
    const Stack::Level level(stack_);
    MaskWord* inner = stack_.take<MaskWord>(frame.words);
    for (Id word = 0; word < frame.words; ++word) inner[word] = active[word];
    execute(frame, &in + 1, end_of(frame, in), inner);
}

void Interpreter::repeat(const Frame& frame, const Instruction& in, MaskWord* active) {
    const Stack::Level level(stack_);
    const Lanes times = lanes(frame, in.a);
    Word* counter = frame.word(in.out);
    MaskWord* going = stack_.take<MaskWord>(frame.words);
    std::copy_n(active, frame.words, going);
    for (Id round = 0; !gives_up(); ++round) {
        test_each_lane(going, going, frame.words, [&](Id lane) {
            counter[lane] = program::to_word(round);
            return round + 1 <= times.number(lane);
        });
        if (!any_set(going, frame.words)) return;
        branch(frame, in, going, active);
    }
}

void Interpreter::call(const Frame& frame, const Instruction& in, const MaskWord* active) {
    const Stack::Level level(stack_);
    Frame callee = frame;
    callee.block = &program_.blocks[in.id];
    // No lane leaves a block, so the mask comes back as it was.
    execute_block(callee, const_cast<MaskWord*>(active));
}

}  // namespace cbp::vm
