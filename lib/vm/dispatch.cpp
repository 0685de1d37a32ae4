// Runs each lane in the arm for its state.
#include <algorithm>

#include "vm/interpreter.hpp"

namespace cbp::vm {
namespace {

using program::Op;

// Beyond this many arms, sorting the lanes is quicker than a pass over the column for each.
constexpr std::size_t most_masked_arms = 12;

const program::Instruction* arm_for(const Frame& frame, const program::Instruction& in, std::uint16_t value) {
    if (value < in.low || value >= in.high) return nullptr;
    const Id place = in.arms[value - in.low];
    return place == program::no_id ? nullptr : &frame.block->code[place];
}

Drift drift_of(const program::Program& program, const program::Instruction& arm, const MaskWord* lanes = nullptr) {
    const double step = program.number(arm.a);
    if (arm.b) return {lanes, Op::subtract_down_to, step, program.number(arm.b)};
    if (arm.c) return {lanes, Op::add_up_to, step, program.number(arm.c)};
    return {lanes, Op::add, step};
}

}  // namespace

void Interpreter::drift(const Frame& frame, const Instruction& in, MaskWord* masks, MaskWord* active) {
    Word* values = frame.table->words(in.out.index) + frame.base;
    MaskWord* reached = in.b ? frame.mask(in.outputs[0]) : stack_.take<MaskWord>(frame.words);
    const double level = in.b ? program_.number(in.b) : 0;
    std::array<Drift, 2> pair;
    std::size_t waiting = 0;
    for (const Instruction* arm = &in + 1; arm != end_of(frame, in); arm = end_of(frame, *arm), masks += frame.words) {
        if (!arm->a || kernels_.take(masks, masks, active, frame.words, false) == 0) continue;
        pair[waiting] = drift_of(program_, *arm, masks);
        if (++waiting < pair.size()) continue;
        kernels_.drift(values, pair, reached, level, frame.count);
        waiting = 0;
    }
    if (waiting != 0) kernels_.drift(values, {pair[0], Drift{active}}, reached, level, frame.count);
}

void Interpreter::drift_by_lane(const Frame& frame, const Instruction& in, const MaskWord* active) {
    const std::uint16_t* states = frame.table->smalls(in.a.index);
    const Lanes values = lanes(frame, in.out);
    MaskWord* reached = in.b ? frame.mask(in.outputs[0]) : stack_.take<MaskWord>(frame.words);
    const double level = in.b ? program_.number(in.b) : 0;
    test_each_lane(reached, active, frame.words, [&](Id lane) {
        const Instruction* arm = arm_for(frame, in, states[frame.row(lane)]);
        if (arm == nullptr || !arm->a) return false;
        values[lane] = program::to_word(drift_of(program_, *arm).moved(values.number(lane)));
        return values.number(lane) >= level;
    });
}

void Interpreter::dispatch(const Frame& frame, const Instruction& in, MaskWord* active) {
    const Stack::Level level(stack_);
    const std::size_t arm_count = in.id;
    const bool drifts_whole = in.out && frame.dense && frame.words > 1 && arm_count <= most_masked_arms;
    if (in.out && !drifts_whole) drift_by_lane(frame, in, active);
    if (frame.words == 1 && std::has_single_bit(*active)) {
        const Instruction* arm =
            arm_for(frame, in, frame.table->smalls(in.a.index)[frame.row(std::countr_zero(*active))]);
        if (arm != nullptr) execute(frame, arm + 1, end_of(frame, *arm), active);
        return;
    }
    if (arm_count > most_masked_arms) return dispatch_by_sorting(frame, in, active);

    MaskWord* masks = stack_.take<MaskWord>(arm_count * frame.words);
    const Instruction* end = end_of(frame, in);
    const std::uint16_t* states = small_stream(frame, in.a);
    auto* ranges = stack_.take<program::Guard>(arm_count);
    for (const Instruction* arm = &in + 1; arm != end; arm = end_of(frame, *arm))
        ranges[arm->id] = {0, arm->low, arm->high};
    if (frame.words > 1 && arm_count > 2 && in.high < 256) {
        kernels_.in_ranges(masks, states, {ranges, arm_count}, frame.count);
    } else {
        for (std::size_t arm = 0; arm < arm_count; ++arm)
            test_range(frame, states, ranges[arm], active, masks + arm * frame.words);
    }
    if (drifts_whole) drift(frame, in, masks, active);
    MaskWord* mask = masks;
    for (const Instruction* arm = &in + 1; arm != end; arm = end_of(frame, *arm), mask += frame.words) {
        branch(frame, *arm, mask, active);
    }
}

void Interpreter::dispatch_by_sorting(const Frame& frame, const Instruction& in, MaskWord* active) {
    const Stack::Level level(stack_);
    const std::uint16_t* values = frame.table->smalls(in.a.index);
    const auto for_each_arm_of_a_lane = [&](auto visit) {
        for_each_lane(active, frame.words, [&](Id lane) {
            if (const Instruction* arm = arm_for(frame, in, values[frame.row(lane)])) visit(*arm, lane);
        });
    };
    // An arm's id is its number among the arms.
    Id* starts = stack_.take<Id>(in.id + 2);
    std::fill_n(starts, in.id + 2, 0);
    const Instruction** occupied = stack_.take<const Instruction*>(frame.count);
    Id arms_in_use = 0;
    for_each_arm_of_a_lane([&](const Instruction& arm, Id) {
        if (starts[arm.id + 2]++ == 0) occupied[arms_in_use++] = &arm;
    });
    for (Id arm = 0; arm < in.id; ++arm) starts[arm + 2] += starts[arm + 1];
    Id* sorted = stack_.take<Id>(frame.count);
    for_each_arm_of_a_lane([&](const Instruction& arm, Id lane) { sorted[starts[arm.id + 1]++] = lane; });

    for (const Instruction* arm : std::span(occupied, arms_in_use)) {
        run_packed(frame, *arm, {sorted + starts[arm->id], sorted + starts[arm->id + 1]}, active);
    }
}

}  // namespace cbp::vm
