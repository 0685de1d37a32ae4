#include "vm/interpreter.hpp"

#include <algorithm>
#include <numeric>

#include "base/random.hpp"
#include "vm/selection.hpp"

namespace cbp::vm {
namespace {

using program::Op;
using program::to_number;
using program::to_word;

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
    for (Id base = begin; base < end; base += batch_size_) {
        Frame frame{&code, &state_.tables[code.table], std::min(batch_size_, end - base), base, counting_, true};
        const Id words = mask_words(frame.count);
        if (!any_set(which + base / 64, words) || gives_up()) continue;
        const Stack::Level level(stack_);
        MaskWord* active = stack_.take<MaskWord>(words);
        for (Id word = 0; word < words; ++word) active[word] = which[base / 64 + word];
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
    Id* worlds = stack_.take<Id>(frame.count);
    for (Id lane = 0; lane < frame.count; ++lane) worlds[lane] = frame.table->identity(frame.row(lane)).world;
    return worlds;
}

Stream Interpreter::stream(const Frame& frame, Operand operand) {
    if (!operand) return {};
    const Lanes from = lanes(frame, operand);
    if (from.index == counting_ || from.index == zeros_) return {from.data, from.index == zeros_};
    Word* gathered = stack_.take<Word>(frame.stride);
    const Id count = frame.count;
    for (Id lane = 0; lane < count; ++lane) gathered[lane] = from[lane];
    return {gathered};
}

void Interpreter::fault(const Frame& frame, const Instruction& in, Id lane, Word value) {
    if (!effects.admit(in.site)) return;
    effects.add(*frame.table, frame.row(lane), in.site);
    effects.words.push_back(value);
    ++effects.faults;
}

void Interpreter::run_kernel(const Frame& frame, const Instruction& in, const MaskWord* active,
                             Kernels::Arithmetic kernel) {
    const Stack::Level level(stack_);
    const Streams operands{stream(frame, in.a), stream(frame, in.b), stream(frame, in.c)};
    const Lanes out = lanes(frame, in.out);
    const bool in_place = out.index == counting_;
    Word* results = in_place ? out.data : stack_.take<Word>(frame.stride);
    if (kernel(results, in_place && in.masked ? active : nullptr, operands, frame.count)) [[unlikely]] {
        // Lanes that are not active may hold anything, so this is often a false alarm.
        MaskWord* suspects = stack_.take<MaskWord>(frame.words);
        const Word largest = to_word(std::numeric_limits<double>::max());
        const auto is_finite = static_cast<std::size_t>(Op::abs_less_equal) - program::arithmetic_count;
        kernels_.comparisons[is_finite](suspects, {Stream{results}, Stream{&largest, true}}, frame.count);
        for (Id word = 0; word < frame.words; ++word) suspects[word] = ~suspects[word] & active[word];
        for_each_lane(suspects, frame.words, [&](Id lane) {
            fault(frame, in, lane);
            results[lane] = 0;
        });
    }
    if (!in_place) for_each_lane(active, frame.words, [&](Id lane) { out[lane] = results[lane]; });
}

void Interpreter::run_kernel(const Frame& frame, const Instruction& in, Kernels::Comparison kernel) {
    const Stack::Level level(stack_);
    kernel(frame.mask(in.out), {stream(frame, in.a), stream(frame, in.b)}, frame.count);
}

template <Op op>
void Interpreter::calculate(const Frame& frame, const Instruction& in, const MaskWord* active) {
    const Kernels::Arithmetic kernel = kernels_.arithmetic[static_cast<std::size_t>(op)];
    if (kernel != nullptr && suits_kernel(frame, in)) return run_kernel(frame, in, active, kernel);
    const Lanes a = lanes(frame, in.a);
    const Lanes b = program::arity(op) > 1 ? lanes(frame, in.b) : a;
    const Lanes c = program::arity(op) > 2 ? lanes(frame, in.c) : a;
    const Lanes out = lanes(frame, in.out);
    for_each_lane(active, frame.words, [&](Id lane) {
        double result = program::calculate(op, a.number(lane), b.number(lane), c.number(lane));
        if ((program::traits(op) & program::pure) == 0 && !std::isfinite(result)) [[unlikely]] {
            fault(frame, in, lane);
            result = 0;
        }
        out[lane] = to_word(result);
    });
}

template <Op op>
void Interpreter::compare(const Frame& frame, const Instruction& in, const MaskWord* active) {
    if (suits_kernel(frame, in)) {
        if constexpr (op == Op::same)
            return run_kernel(frame, in, kernels_.same);
        else
            return run_kernel(frame, in,
                              kernels_.comparisons[static_cast<std::size_t>(op) - program::arithmetic_count]);
    }
    const Lanes a = lanes(frame, in.a);
    const Lanes b = lanes(frame, in.b);
    test_each_lane(frame.mask(in.out), active, frame.words, [&](Id lane) {
        return op == Op::same ? a[lane] == b[lane] : program::compare(op, a.number(lane), b.number(lane));
    });
}

void Interpreter::move(const Frame& frame, const Instruction& in, const MaskWord* active) {
    if (frame.count > few_lanes && (frame.dense || (in.out.is_register() && !in.a.is_stored()))) {
        return run_kernel(frame, in, active, kernels_.move);
    }
    const Lanes from = lanes(frame, in.a);
    const Lanes to = lanes(frame, in.out);
    for_each_lane(active, frame.words, [&](Id lane) { to[lane] = from[lane]; });
}

void Interpreter::select(const Frame& frame, const Instruction& in, const MaskWord* active) {
    const MaskWord* condition = frame.mask(in.a);
    if (frame.count > few_lanes) {
        const Stack::Level level(stack_);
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

void Interpreter::in_range(const Frame& frame, Operand column, std::uint16_t low, std::uint16_t high,
                           const MaskWord* active, MaskWord* out) {
    const bool own = column.place == Operand::Place::column;
    const std::uint16_t* values =
        own ? frame.table->smalls(column.index) : shared_table(column).past_smalls(column.index);
    const program::Guard guard{0, low, high};
    if (!own && one_world_) {
        std::fill_n(out, frame.words, guard.admits(values[0]) ? ~MaskWord{0} : 0);
    } else if (!own && !frame.table->shape().one_a_world) {
        test_each_lane(out, active, frame.words,
                       [&](Id lane) { return guard.admits(values[frame.table->identity(frame.row(lane)).world]); });
    } else if (frame.dense && frame.count > few_lanes) {
        kernels_.in_range(out, values + frame.base, low, high, frame.count);
    } else {
        test_each_lane(out, active, frame.words, [&](Id lane) { return guard.admits(values[frame.row(lane)]); });
    }
}

void Interpreter::set_small(const Frame& frame, const Instruction& in, const MaskWord* active) {
    std::uint16_t* values = frame.table->smalls(in.out.index) + frame.base;
    if (frame.dense && frame.count > few_lanes) return kernels_.set_small(values, active, in.low, frame.count);
    for_each_lane(active, frame.words,
                  [values, rows = frame.rows, value = in.low](Id lane) { values[rows[lane]] = value; });
}

void Interpreter::draw(const Frame& frame, const Instruction& in, const MaskWord* active) {
    const Lanes streams = lanes(frame, in.a);
    Word* out = frame.word(in.out);
    if (frame.dense && frame.count > few_lanes) return kernels_.draw(out, streams.data, active, frame.count);
    for_each_lane(active, frame.words, [&](Id lane) { out[lane] = to_word(random::draw(streams[lane])); });
}

void Interpreter::chance(const Frame& frame, const Instruction& in, const MaskWord* active) {
    const Stack::Level level(stack_);
    const Lanes streams = lanes(frame, in.a);
    if (frame.dense && frame.count > few_lanes) {
        return kernels_.chance(frame.mask(in.out), streams.data, stream(frame, in.b), active, frame.count);
    }
    const Lanes probability = lanes(frame, in.b);
    test_each_lane(frame.mask(in.out), active, frame.words,
                   [&](Id lane) { return random::draw(streams[lane]) < probability.number(lane); });
}

void Interpreter::execute(const Frame& frame, const Instruction* first, const Instruction* end, MaskWord* active) {
    while (first != end) {
        const Instruction& in = *first++;
        switch (in.op) {
#define CBP_CASE(name, ...) \
    case Op::name: calculate<Op::name>(frame, in, active); continue;
            CBP_ARITHMETIC(CBP_CASE)
#undef CBP_CASE
#define CBP_CASE(name, ...) \
    case Op::name: compare<Op::name>(frame, in, active); continue;
            CBP_COMPARISONS(CBP_CASE)
#undef CBP_CASE
        case Op::same: compare<Op::same>(frame, in, active); continue;
        case Op::move: move(frame, in, active); continue;
        case Op::select: select(frame, in, active); continue;
        case Op::mask_and:
        case Op::mask_or:
        case Op::mask_not:
        case Op::mask_move: combine_masks(frame, in, active); continue;
        case Op::in_range: in_range(frame, in.a, in.low, in.high, active, frame.mask(in.out)); continue;
        case Op::set_small: set_small(frame, in, active); continue;
        case Op::draw: draw(frame, in, active); continue;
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
