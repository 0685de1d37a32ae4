#include "vm/interpreter.hpp"

#include <algorithm>
#include <numeric>

#include "vm/selectors/selection.hpp"

namespace cbp::vm {
namespace {

using program::Op;

// A batch is packed if fewer than one in this many of its rows run, as when the last worlds of a sweep play on.
constexpr Id sparse_batch = 12;

using LaneNumbers = std::array<Id, largest_batch>;
constexpr LaneNumbers all_zero{};
constexpr LaneNumbers counting_up = [] {
    LaneNumbers numbers{};
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}();

}  // namespace

Interpreter::Interpreter(store::State& state, Neighbours& neighbours, const Kernels& kernels, Id batch_size)
    : state_(state),
      program_(*state.program),
      neighbours_(neighbours),
      kernels_(kernels),
      world_table_(state.tables.data()),
      batch_size_(batch_size),
      one_world_(state.worlds.size() == 1),
      counting_(counting_up.data()),
      zeros_(all_zero.data()) {}

void Interpreter::run(Id block, const MaskWord* which, Id begin, Id end) {
    const program::Block& code = program_.blocks[block];
    if (batch_size_ % 64 != 0) {
        std::vector<Id> rows;
        for_each_lane(which + begin / 64, mask_words(end - begin), [&](Id lane) { rows.push_back(begin + lane); });
        return run(block, rows);
    }
    // Batches of one size keep the registers as short as they can be.
    const Id size = end - begin > batch_size_ ? even_part(end - begin, batch_size_) : batch_size_;
    for (Id base = begin; base < end; base += size) {
        Frame frame{&code, &state_.tables[code.table], std::min(size, end - base), base, counting_, true};
        const Id words = mask_words(frame.count);
        if (gives_up()) return;
        const Stack::Level level(stack_);
        const MaskWord* wanted = which + base / 64;
        if (!any_set(wanted, words)) continue;
        MaskWord* active = stack_.take<MaskWord>(words);
        if (words > 1 && kernels_.count(wanted, words) * sparse_batch < frame.count) {
            const std::span<const Id> rows = list(wanted, words);
            frame = {&code, frame.table, static_cast<Id>(rows.size()), base, rows.data()};
            set_first(active, frame.count);
        } else {
            for (Id word = 0; word < words; ++word) active[word] = wanted[word];
        }
        crowd_.disperse();
        execute_block(frame, active);
    }
}

void Interpreter::run(Id block, std::span<const Id> rows, const Word* const* arguments) {
    const program::Block& code = program_.blocks[block];
    for (std::size_t first = 0; first < rows.size(); first += batch_size_) {
        if (gives_up()) return;
        const auto count = static_cast<Id>(std::min<std::size_t>(batch_size_, rows.size() - first));
        Frame frame{&code, &state_.tables[code.table], count, 0, rows.data() + first};
        if (arguments != nullptr) frame.arguments = arguments + first;
        const Stack::Level level(stack_);
        MaskWord* active = stack_.take<MaskWord>(mask_words(count));
        set_first(active, count);
        crowd_.disperse();
        execute_block(frame, active);
    }
}

void Interpreter::allocate(Frame& frame) {
    // The skew keeps long registers from sharing the low bits of their addresses.
    frame.stride = (frame.count + 7) / 8 * 8 + (frame.count >= 512 ? 24 : 0);
    frame.words = mask_words(frame.count);
    frame.word_registers = stack_.take<Word>(std::size_t{frame.block->word_registers} * frame.stride);
    frame.mask_registers = stack_.take<MaskWord>(std::size_t{frame.block->mask_registers} * frame.words);
}

void Interpreter::execute_block(Frame& frame, MaskWord* active) {
    allocate(frame);
    const std::vector<Instruction>& code = frame.block->code;
    execute(frame, code.data(), code.data() + code.size(), active);
}

const Id* Interpreter::worlds_of(const Frame& frame) {
    const Id* by_row = frame.table->worlds() + frame.base;
    if (frame.dense) return by_row;
    Id* worlds = stack_.take<Id>(frame.count);
    for (std::size_t lane = 0, count = frame.count; lane < count; ++lane) worlds[lane] = by_row[frame.rows[lane]];
    return worlds;
}

std::span<Id> Interpreter::list(const MaskWord* lanes, Id words) {
    const Id count = kernels_.count(lanes, words);
    Id* listed = stack_.take<Id>(count + 8);
    kernels_.list_lanes(listed, lanes, words, count);
    return {listed, count};
}

Stream Interpreter::stream(const Frame& frame, Operand operand) {
    if (!operand) return {};
    const Lanes from = lanes(frame, operand);
    if (from.index == counting_ || from.index == zeros_) return {from.data, from.index == zeros_};
    Word* gathered = stack_.take<Word>(frame.stride);
    const std::size_t count = frame.count;
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < count; ++lane) gathered[lane] = from[lane];
    return {gathered};
}

void Interpreter::fault(const Frame& frame, const Instruction& in, Id lane, Word value) {
    if (!effects.admit(in.site)) return;
    effects.add(*frame.table, frame.row(lane), in.site);
    effects.words.push_back(value);
    ++effects.faults;
}

void Interpreter::execute(const Frame& frame, const Instruction* first, const Instruction* end, MaskWord* active) {
    while (first != end) {
        const Instruction& in = *first++;
        switch (in.op) {
#define CBP_CASE(name, ...) case Op::name:
            CBP_ARITHMETIC(CBP_CASE)
            calculate(frame, in, active, kernels_.arithmetic_of(in.op));
            continue;
            CBP_COMPARISONS(CBP_CASE)
#undef CBP_CASE
        case Op::same: compare(frame, in, active, kernels_.comparison_of(in.op)); continue;
        case Op::is_due: is_due(frame, in, active); continue;
        case Op::has_rung: has_rung(frame, in, active); continue;
        case Op::set_timer: set_timer(frame, in, active); continue;
        case Op::move: calculate(frame, in, active, kernels_.move); continue;
        case Op::select: select(frame, in, active); continue;
        case Op::mask_and:
        case Op::mask_or:
        case Op::mask_not:
        case Op::mask_move: combine_masks(frame, in, active); continue;
        case Op::in_range: in_range(frame, in, active); continue;
        case Op::set_small: set_small(frame, in.out.index, in.low, active); continue;
        case Op::draw: draw(frame, in.a, frame.word(in.out), active); continue;
        case Op::chance: chance(frame, in, active); continue;
        case Op::call: call(frame, in, active); continue;
        case Op::emit: emit(frame, in, active); continue;
        case Op::read:
        case Op::read_own: read(frame, in, active); continue;
        case Op::leave: std::fill_n(active, frame.words, 0); return;
        case Op::keep:
            for (Id word = 0; word < frame.words; ++word) active[word] &= frame.mask(in.a)[word];
            if (!any_set(active, frame.words)) return;
            continue;
        case Op::branch:
            if (frame.words > 1 || (*frame.mask(in.a) & *active) != 0) branch(frame, in, frame.mask(in.a), active);
            break;
        case Op::scope: scope(frame, in, active); break;
        case Op::dispatch: dispatch(frame, in, active); break;
        case Op::repeat: repeat(frame, in, active); break;
        case Op::query: Selection(*this, frame, in).run(active); break;
        default:
            if (in.op >= Op::grid_cell)
                grid_operation(frame, in, active);
            else
                entity_operation(frame, in, active);
            continue;
        }
        if (in.leaving != program::Leaving::never && !any_set(active, frame.words)) return;
        first = end_of(frame, in);
    }
}

}  // namespace cbp::vm
