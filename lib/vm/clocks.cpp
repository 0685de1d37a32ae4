// Clocks and timers in 16 bits.
#include "vm/interpreter.hpp"

namespace cbp::vm {

Lanes Interpreter::clock_lanes(const Frame& frame, Operand clock) {
    Word* numbers = stack_.take<Word>(one_world_ ? 1 : frame.stride);
    if (one_world_) {
        *numbers = program::to_word(*world_table_->smalls(clock.index));
        return {numbers, zeros_};
    }
    kernels_.widen(numbers, small_stream(frame, clock), frame.count);
    return {numbers, counting_};
}

void Interpreter::is_due(const Frame& frame, const Instruction& in, const MaskWord* active) {
    if (suits_vectors(frame, in)) {
        const std::uint16_t* timers = frame.table->smalls(in.narrow) + frame.base;
        const std::uint16_t* played = world_table_->smalls(program_.world.narrow_played);
        MaskWord* out = frame.mask(in.out);
        if (one_world_ && *played < program::most_narrow)
            return kernels_.in_range(out, timers, 0, *played + 1, frame.count);
        if (!one_world_ && !frame.table->shape().one_a_world) played = frame.table->smalls(frame.table->shape().played);
        if (!one_world_ && kernels_.at_most(out, timers, played + frame.base, frame.count)) return;
    }
    compare(frame, in, active, kernels_.comparison_of(program::Op::less_equal));
}

std::uint16_t Interpreter::timers_now() const {
    return one_world_ ? *world_table_->smalls(program_.world.played) : state_.steps;
}

void Interpreter::has_rung(const Frame& frame, const Instruction& in, const MaskWord* active) {
    const Stack::Level level(stack_);
    const std::uint16_t now = timers_now();
    const std::uint16_t* timers = small_stream(frame, in.a);
    MaskWord* out = frame.mask(in.out);
    if (frame.count > few_lanes)
        return kernels_.in_range(out, timers, now - program::longest_wait, now + 1, frame.count);
    test_each_lane(out, active, 1,
                   [&](Id lane) { return static_cast<std::uint16_t>(now - timers[lane]) <= program::longest_wait; });
}

void Interpreter::set_timer(const Frame& frame, const Instruction& in, const MaskWord* active) {
    const std::uint16_t now = timers_now();
    if (!in.b && in.a.is_constant()) {
        const std::uint16_t ticks = std::min(program::narrow(program_.number(in.a)), program::longest_wait);
        return set_small(frame, in.out.index, now + ticks, active);
    }

    const Stack::Level level(stack_);
    const Stream wait = stream(frame, in.a);
    const double rate = in.b ? program_.number(in.b) : 1;
    auto* deadlines = stack_.take<std::uint16_t>(frame.stride);
    if (kernels_.deadlines(deadlines, wait, rate, now, frame.count)) [[unlikely]] {
        for_each_lane(active, frame.words, [&](Id lane) {
            const double seconds = program::to_number(wait.data[wait.uniform ? 0 : lane]);
            if (!std::isfinite(maths::ticks_to_wait(seconds, rate))) fault(frame, in, lane);
        });
    }
    run_through_lanes(active, frame.words,
                      [timers = frame.table->smalls(in.out.index) + frame.base, rows = frame.rows,
                       deadlines](std::size_t lane) { timers[rows[lane]] = deadlines[lane]; });
}

}  // namespace cbp::vm
