// Runs blocks. Each thread has its own interpreter.
//
// An instruction runs for all lanes of a frame before the next begins, and a mask says which of them are active.
// Where a branch leaves few, they are packed into a smaller frame. A fault is recorded like any other effect and
// changes no control flow: the step's end finds the first, and throws away all that follows it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "store/state.hpp"
#include "vm/effects.hpp"
#include "vm/frame.hpp"
#include "vm/host.hpp"
#include "vm/selectors/crowd.hpp"
#include "vm/selectors/neighbours.hpp"
#include "vm/selectors/search.hpp"

namespace cbp::vm {

class Interpreter {
public:
    Interpreter(store::State& state, Neighbours& neighbours, const Kernels& kernels, Id batch_size);

    // For the rows of [begin, end) whose bit is set. `begin` is a multiple of 64.
    void run(Id block, const MaskWord* which, Id begin, Id end);
    // For these rows, none of them twice, each with its own arguments if the block takes any.
    void run(Id block, std::span<const Id> rows, const Word* const* arguments = nullptr);

    // Reads the world table from a copy, whose clock may then differ from other threads'.
    void use_world_table(store::Table& table) { world_table_ = &table; }

    Effects effects;
    bool explaining = false;
    Host* host = nullptr;

private:
    using Instruction = program::Instruction;
    using Operand = program::Operand;
    friend class Selection;

    // A kernel is quicker than a loop over the active lanes only in frames larger than this.
    static constexpr Id few_lanes = 6;
    // The rows of a packed frame are scattered, so its columns would have to be gathered first.
    static bool suits_vectors(const Frame& frame, const Instruction& in) {
        if (frame.dense) return frame.count > few_lanes;
        return frame.count > 2 * few_lanes && !in.out.is_stored() && !in.a.is_stored() && !in.b.is_stored() &&
               !in.c.is_stored();
    }

    // interpreter.cpp
    void allocate(Frame& frame);
    // Afterwards `active` holds the lanes that did not leave.
    void execute(const Frame& frame, const Instruction* first, const Instruction* end, MaskWord* active);
    void execute_block(Frame& frame, MaskWord* active);
    static const Instruction* end_of(const Frame& frame, const Instruction& in) {
        return frame.block->code.data() + in.end;
    }
    store::Table& shared_table(Operand operand) {
        return operand.table == program::world_table ? *world_table_ : state_.tables[operand.table];
    }
    Lanes lanes(const Frame& frame, Operand operand);
    Lanes shared_lanes(const Frame& frame, Operand operand);
    const Id* worlds_of(const Frame& frame);
    std::span<Id> list(const MaskWord* lanes, Id words);
    // A packed frame mostly has all its lanes active, and then they need no listing.
    std::span<const Id> list_or_count(const Frame& frame, const MaskWord* lanes) {
        const Id leading = leading_lanes(lanes, frame.words);
        if (leading != program::no_id) return {counting_, leading};
        return list(lanes, frame.words);
    }
    Stream stream(const Frame& frame, Operand operand);
    void fault(const Frame& frame, const Instruction& in, Id lane, Word value = 0);

    // values.cpp
    void calculate(const Frame& frame, const Instruction& in, const MaskWord* active,
                   const Kernels::Arithmetic& kernel);
    void calculate_whole(const Frame& frame, const Instruction& in, const MaskWord* active,
                         const Kernels::Arithmetic& kernel, Word* out, bool spares);
    void fault_where_not_finite(const Frame& frame, const Instruction& in, Lanes out, const MaskWord* suspects);
    void compare(const Frame& frame, const Instruction& in, const MaskWord* active, const Kernels::Comparison& kernel);
    void select(const Frame& frame, const Instruction& in, const MaskWord* active);
    void combine_masks(const Frame& frame, const Instruction& in, const MaskWord* active);
    const std::uint16_t* small_stream(const Frame& frame, Operand column);
    void in_range(const Frame& frame, const Instruction& in, const MaskWord* active);
    void test_range(const Frame& frame, const std::uint16_t* values, program::Guard range, const MaskWord* active,
                    MaskWord* out) const {
        if (frame.count > few_lanes) return kernels_.in_range(out, values, range.low, range.high, frame.count);
        test_each_lane(out, active, 1, [&](Id lane) { return range.admits(values[lane]); });
    }
    void set_small(const Frame& frame, Id column, std::uint16_t value, const MaskWord* active);
    void touch(const Frame& frame, const MaskWord* active) {
        set_small(frame, frame.table->shape().touched, 1, active);
    }
    void draw(const Frame& frame, Operand stream, Word* out, const MaskWord* active);
    void chance(const Frame& frame, const Instruction& in, const MaskWord* active);

    // clocks.cpp
    Lanes clock_lanes(const Frame& frame, Operand clock);
    void is_due(const Frame& frame, const Instruction& in, const MaskWord* active);
    std::uint16_t timers_now() const;
    void has_rung(const Frame& frame, const Instruction& in, const MaskWord* active);
    void set_timer(const Frame& frame, const Instruction& in, const MaskWord* active);

    // control.cpp
    // Runs the body of `in` for the lanes of `active` that are in `condition`, and takes from it those that leave.
    void branch(const Frame& frame, const Instruction& in, const MaskWord* condition, MaskWord* active);
    void run_packed(const Frame& frame, const Instruction& in, std::span<const Id> chosen, MaskWord* active);
    Frame pack(const Frame& frame, std::span<const Id> chosen, std::span<const Operand> registers);
    void scope(const Frame& frame, const Instruction& in, const MaskWord* active);
    void repeat(const Frame& frame, const Instruction& in, MaskWord* active);
    void call(const Frame& frame, const Instruction& in, const MaskWord* active);

    // dispatch.cpp
    // `masks` has one for each arm.
    void drift(const Frame& frame, const Instruction& in, MaskWord* masks, MaskWord* active);
    void drift_by_lane(const Frame& frame, const Instruction& in, const MaskWord* active);
    void dispatch(const Frame& frame, const Instruction& in, MaskWord* active);
    void dispatch_by_sorting(const Frame& frame, const Instruction& in, MaskWord* active);

    // entities.cpp
    void entity_operation(const Frame& frame, const Instruction& in, const MaskWord* active);
    void write(const Frame& frame, const Instruction& in, const MaskWord* active);
    void exists(const Frame& frame, const Instruction& in, const MaskWord* active);
    void test(const Frame& frame, const Instruction& in, const MaskWord* active);
    void format(const Frame& frame, const Instruction& in, const MaskWord* active);
    void emit(const Frame& frame, const Instruction& in, const MaskWord* active);
    const Lanes* lanes(const Frame& frame, std::span<const Operand> operands);

    // reads.cpp
    void read(const Frame& frame, const Instruction& in, const MaskWord* active);

    // host.cpp
    void call_host(const Frame& frame, const Instruction& in, const MaskWord* active);
    void ask_for_time();
    // Whether the step has failed, so that long work may be left undone.
    bool gives_up() {
        if (host != nullptr && ++polls_ % polls_between_clocks == 0) ask_for_time();
        return effects.overflowed_at != program::no_id;
    }
    static constexpr unsigned polls_between_clocks = 256;
    unsigned polls_ = 0;

    // grids.cpp
    void grid_operation(const Frame& frame, const Instruction& in, const MaskWord* active);
    space::PathFinder& path_finder(Id grid);

    store::State& state_;
    const program::Program& program_;
    Neighbours& neighbours_;
    const Kernels& kernels_;
    store::Table* world_table_;
    Id batch_size_;
    bool one_world_;
    const Id* counting_;  // 0, 1, 2...
    const Id* zeros_;
    Stack stack_;
    std::string text_;
    std::vector<std::optional<space::PathFinder>> path_finders_;
    std::vector<std::unique_ptr<Search>> searches_;  // by depth of nesting
    std::size_t search_depth_ = 0;
    Crowd crowd_;
};

[[gnu::always_inline]] inline Lanes Interpreter::lanes(const Frame& frame, Operand operand) {
    if (operand.place == Operand::Place::word) return {frame.word(operand), counting_};
    if (operand.place == Operand::Place::column) return {frame.table->words(operand.index) + frame.base, frame.rows};
    if (operand.is_constant()) return {const_cast<Word*>(&program_.constants[operand.index]), zeros_};
    if (operand.place == Operand::Place::shared) return shared_lanes(frame, operand);
    return operand ? clock_lanes(frame, operand) : Lanes{};
}

// Only code that runs alone writes to a shared column, and then its past is its present.
[[gnu::always_inline]] inline Lanes Interpreter::shared_lanes(const Frame& frame, Operand operand) {
    Word* column = const_cast<Word*>(shared_table(operand).past_words(operand.index));
    if (one_world_) return {column, zeros_};
    if (frame.table->shape().one_a_world) return {column + frame.base, frame.rows};
    return {column, worlds_of(frame)};
}

}  // namespace cbp::vm
