// The instructions that compute. Each finds its operands, and chooses between whole vectors and going lane by lane.
#include <algorithm>

#include "vm/interpreter.hpp"

namespace cbp::vm {

using program::no_id;
using program::Op;
using program::to_word;

namespace {

// With more, gathering a packed frame's columns for a vector kernel pays, unless the result must be scattered too.
constexpr Id many_lanes = 32;

// For these it pays even then.
bool is_slow(Op op) {
    return op == Op::divide || op == Op::divide_or_zero || op == Op::scale || op == Op::sqrt || op == Op::length;
}

}  // namespace

void Interpreter::calculate(const Frame& frame, const Instruction& in, const MaskWord* active,
                            const Kernels::Arithmetic& kernel) {
    const Stack::Level level(stack_);
    if (in.touches) touch(frame, active);
    const bool has_vectors = kernel.whole != nullptr && in.out.place != Operand::Place::shared;
    if (has_vectors && (suits_vectors(frame, in) || (frame.count > many_lanes && !in.out.is_stored()))) {
        Word* out = lanes(frame, in.out).data;
        calculate_whole(frame, in, active, kernel, out, in.masked);
        if (in.narrow != no_id) kernels_.narrow(frame.table->smalls(in.narrow) + frame.base, out, frame.count);
        return;
    }
    std::uint16_t* narrow = in.narrow == no_id ? nullptr : frame.table->smalls(in.narrow) + frame.base;
    if (has_vectors && frame.count > many_lanes && is_slow(in.op)) {
        Word* results = stack_.take<Word>(frame.stride);
        calculate_whole(frame, in, active, kernel, results, false);
        kernels_.move.by_lane({lanes(frame, in.out), {results, counting_}, {}, {}, narrow}, active, frame.words);
        return;
    }
    const Operands operands{lanes(frame, in.out), lanes(frame, in.a), lanes(frame, in.b), lanes(frame, in.c), narrow};
    if (kernel.by_lane(operands, active, frame.words)) [[unlikely]]
        fault_where_not_finite(frame, in, operands.out, active);
}

void Interpreter::calculate_whole(const Frame& frame, const Instruction& in, const MaskWord* active,
                                  const Kernels::Arithmetic& kernel, Word* out, bool spares) {
    const Streams operands{stream(frame, in.a), stream(frame, in.b), stream(frame, in.c)};
    if (kernel.whole(out, active, spares, operands, frame.count)) [[unlikely]] {
        // Lanes that are not active may hold anything, so this is often a false alarm.
        MaskWord* suspects = stack_.take<MaskWord>(frame.words);
        const Word largest = to_word(std::numeric_limits<double>::max());
        kernels_.comparison_of(Op::abs_less_equal).whole(suspects, {Stream{out}, Stream{&largest, true}}, frame.count);
        for (Id word = 0; word < frame.words; ++word) suspects[word] = ~suspects[word] & active[word];
        fault_where_not_finite(frame, in, {out, counting_}, suspects);
    }
}

void Interpreter::fault_where_not_finite(const Frame& frame, const Instruction& in, Lanes out,
                                         const MaskWord* suspects) {
    for_each_lane(suspects, frame.words, [&](Id lane) {
        if (std::isfinite(out.number(lane))) return;
        fault(frame, in, lane);
        out[lane] = 0;
    });
}

void Interpreter::compare(const Frame& frame, const Instruction& in, const MaskWord* active,
                          const Kernels::Comparison& kernel) {
    const Stack::Level level(stack_);
    if (frame.count <= (frame.dense ? few_lanes : 2 * few_lanes)) {
        return kernel.by_lane(frame.mask(in.out), lanes(frame, in.a), lanes(frame, in.b), active, frame.words);
    }
    kernel.whole(frame.mask(in.out), {stream(frame, in.a), stream(frame, in.b)}, frame.count);
}

void Interpreter::select(const Frame& frame, const Instruction& in, const MaskWord* active) {
    const Stack::Level level(stack_);
    const MaskWord* condition = frame.mask(in.a);
    if (frame.count > few_lanes) {
        return kernels_.select(frame.word(in.out), condition, {stream(frame, in.b), stream(frame, in.c)}, frame.count);
    }
    const Lanes yes = lanes(frame, in.b);
    const Lanes no = lanes(frame, in.c);
    Word* out = frame.word(in.out);
    for_each_lane(active, 1, [&](Id lane) { out[lane] = is_set(condition, lane) ? yes[lane] : no[lane]; });
}

void Interpreter::combine_masks(const Frame& frame, const Instruction& in, const MaskWord* active) {
    MaskWord* out = frame.mask(in.out);
    const auto fill = [out, words = frame.words](auto value) {
        for (Id word = 0; word < words; ++word) out[word] = value(word);
    };
    if (in.a.is_constant()) {
        const MaskWord bits = program_.number(in.a) != 0 ? ~MaskWord{0} : 0;
        return fill([&](Id word) { return in.masked ? (out[word] & ~active[word]) | (bits & active[word]) : bits; });
    }
    const MaskWord* a = frame.mask(in.a);
    if (in.op == Op::mask_not) return fill([&](Id word) { return ~a[word]; });
    if (in.op == Op::mask_move) {
        return fill([&](Id word) { return (out[word] & ~active[word]) | (a[word] & active[word]); });
    }
    const MaskWord* b = frame.mask(in.b);
    if (in.op == Op::mask_and) return fill([&](Id word) { return a[word] & b[word]; });
    fill([&](Id word) { return a[word] | b[word]; });
}

const std::uint16_t* Interpreter::small_stream(const Frame& frame, Operand column) {
    const bool own = column.place == Operand::Place::column;
    const std::uint16_t* values =
        own ? frame.table->smalls(column.index) : shared_table(column).past_smalls(column.index);
    const bool by_row = own || frame.table->shape().one_a_world;
    if (by_row && frame.dense) return values + frame.base;
    if (by_row) values += frame.base;
    const Id* places = by_row ? frame.rows : worlds_of(frame);
    auto* gathered = stack_.take<std::uint16_t>(std::size_t{frame.words} * 64);
    const std::size_t count = frame.count;
    for (std::size_t lane = 0; lane < count; ++lane) gathered[lane] = values[places[lane]];
    return gathered;
}

void Interpreter::in_range(const Frame& frame, const Instruction& in, const MaskWord* active) {
    const program::Guard guard{0, in.low, in.high};
    MaskWord* out = frame.mask(in.out);
    if (in.a.place == Operand::Place::shared && one_world_) {
        std::fill_n(out, frame.words, guard.admits(*shared_table(in.a).past_smalls(in.a.index)) ? ~MaskWord{0} : 0);
        return;
    }
    const Stack::Level level(stack_);
    test_range(frame, small_stream(frame, in.a), guard, active, out);
}

void Interpreter::set_small(const Frame& frame, Id column, std::uint16_t value, const MaskWord* active) {
    std::uint16_t* values = frame.table->smalls(column) + frame.base;
    if (frame.dense && frame.count > few_lanes) return kernels_.set_small(values, active, value, frame.count);
    run_through_lanes(active, frame.words,
                      [values, rows = frame.rows, value](std::size_t lane) { values[rows[lane]] = value; });
}

void Interpreter::draw(const Frame& frame, Operand stream, Word* out, const MaskWord* active) {
    const Lanes streams = lanes(frame, stream);
    if (frame.dense && frame.count > few_lanes && kernels_.draw != nullptr)
        return kernels_.draw(out, streams.data, active, frame.count);
    kernels_.draw_by_lane(out, streams, active, frame.count);
}

void Interpreter::chance(const Frame& frame, const Instruction& in, const MaskWord* active) {
    const Stack::Level level(stack_);
    MaskWord* out = frame.mask(in.out);
    if (suits_vectors(frame, in) && kernels_.chance != nullptr)
        return kernels_.chance(out, lanes(frame, in.a).data, stream(frame, in.b), active, frame.count);
    Word* drawn = stack_.take<Word>(frame.stride);
    draw(frame, in.a, drawn, active);
    const Kernels::Comparison& less = kernels_.comparison_of(Op::less);
    if (frame.count <= few_lanes) return less.by_lane(out, {drawn, counting_}, lanes(frame, in.b), active, 1);
    less.whole(out, {Stream{drawn}, stream(frame, in.b)}, frame.count);
}

}  // namespace cbp::vm
