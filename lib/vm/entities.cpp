// The instructions that go lane by lane: those that reach through an entity, and those that record effects.
#include "base/limits.hpp"
#include "base/text.hpp"
#include "store/describe.hpp"
#include "vm/interpreter.hpp"
#include "vm/places.hpp"

namespace cbp::vm {

using program::Op;
using program::to_word;

const Lanes* Interpreter::lanes(const Frame& frame, std::span<const Operand> operands) {
    auto* all = stack_.take<Lanes>(operands.size());
    for (std::size_t at = 0; at < operands.size(); ++at) all[at] = lanes(frame, operands[at]);
    return all;
}

void Interpreter::write(const Frame& frame, const Instruction& in, const MaskWord* active) {
    PlaceFinder finder(state_, in.id, Moment::now);
    const Lanes entities = lanes(frame, in.a);
    const Lanes rows = in.b ? lanes(frame, in.b) : Lanes{};
    const Lanes* values = lanes(frame, in.inputs);
    const std::size_t width = in.high;
    for_each_lane(active, frame.words, [&](Id lane) {
        const store::Handle entity = entities[lane];
        const PlaceFinder::Place* place = finder.find(entity);
        if (place == nullptr) return fault(frame, in, lane, entity);
        const std::size_t first = (in.b ? row_number(rows, lane, place->words.size() / width) * width : 0) + in.low;
        for (std::size_t part = 0; part < in.inputs.size(); ++part) {
            state_.set(entity, place->words[first + part], values[part][lane]);
        }
        store::Table& table = state_.tables[place->table];
        if (table.shape().touched != program::no_id) table.smalls(table.shape().touched)[store::row_of(entity)] = 1;
    });
}

void Interpreter::exists(const Frame& frame, const Instruction& in, const MaskWord* active) {
    MaskWord* out = frame.mask(in.out);
    const Lanes entities = lanes(frame, in.a);
    // Mostly there is nobody, which a vector can tell.
    if (entities.index == counting_ && frame.count > few_lanes) {
        kernels_.comparison_of(Op::same).whole(out, {Stream{entities.data}, Stream{&store::none, true}}, frame.count);
        for (Id word = 0; word < frame.words; ++word) out[word] = ~out[word] & active[word];
        active = out;
    }
    test_each_lane(out, active, frame.words, [&](Id lane) { return state_.exists(entities[lane]); });
}

void Interpreter::test(const Frame& frame, const Instruction& in, const MaskWord* active) {
    PlaceFinder finder(state_, in.id, Moment::step_start);
    const Lanes entities = lanes(frame, in.a);
    test_each_lane(frame.mask(in.out), active, frame.words, [&](Id lane) {
        if (finder.find(entities[lane]) != nullptr) return true;
        if (in.op == Op::has && !state_.readable(entities[lane])) fault(frame, in, lane, entities[lane]);
        return false;
    });
}

void Interpreter::format(const Frame& frame, const Instruction& in, const MaskWord* active) {
    const Lanes* parts = lanes(frame, in.inputs);
    Word* words = stack_.take<Word>(in.inputs.size());
    for_each_lane(active, frame.words, [&](Id lane) {
        for (std::size_t part = 0; part < in.inputs.size(); ++part) words[part] = parts[part][lane];
        text_.clear();
        store::append_parts(text_, state_, program_.sites[in.site].types, words);
        if (text_.size() > limits::text_bytes || state_.texts.is_full()) {
            fault(frame, in, lane);
            text_.clear();
        }
        frame.word(in.out)[lane] = state_.texts.intern(text_);
    });
}

void Interpreter::emit(const Frame& frame, const Instruction& in, const MaskWord* active) {
    const program::Site& site = program_.sites[in.site];
    if ((site.on_request && !explaining) || !effects.admit(in.site)) return;
    const Stack::Level level(stack_);
    const std::span<const Lanes> values(lanes(frame, in.inputs), in.inputs.size());
    const std::size_t count = kernels_.count(active, frame.words);
    const auto first_word = static_cast<Id>(effects.words.size());
    const auto width = static_cast<Id>(values.size());
    const std::span<Effect> added(grow(effects.list, count), count);
    Word* const words = grow(effects.words, count * width);
    const auto add_each = [&](auto identity_of) {
        run_through_lanes(active, frame.words,
                          [=, effect = added.data(), word = first_word, rows = frame.rows, base = frame.base,
                           table = frame.table->id(), id = in.site](std::size_t lane) mutable {
                              const Id row = base + rows[lane];
                              effect++->set(identity_of(row), table, row, id, word);
                              word += width;
                          });
    };
    // Where a table has a row for each world, knowing who acts takes no cache miss.
    if (const program::Shape& shape = frame.table->shape(); shape.one_a_world)
        add_each([serial = shape.lone_serial](Id row) { return store::Identity{0, serial, row}; });
    else
        add_each(
            [identities = &frame.table->identity(0)](Id row) -> const store::Identity& { return identities[row]; });
    for (Id part = 0; part < width; ++part) {
        run_through_lanes(active, frame.words,
                          [at = words + part, width, value = values[part]](std::size_t lane) mutable {
                              *at = value[lane];
                              at += width;
                          });
    }
    effects.sends += site.kind == program::Site::Kind::send ? count : 0;
    if (site.is_fault()) ++effects.faults;
}

void Interpreter::entity_operation(const Frame& frame, const Instruction& in, const MaskWord* active) {
    const Stack::Level level(stack_);
    store::Table& table = *frame.table;
    const auto each = [&](auto visit) { for_each_lane(active, frame.words, visit); };
    const auto fill = [&](auto value) {
        Word* out = frame.word(in.out);
        run_through_lanes(active, frame.words, [&](std::size_t lane) { out[lane] = value(static_cast<Id>(lane)); });
    };
    const Lanes a = in.a && in.op != Op::copy_small ? lanes(frame, in.a) : Lanes{};
    switch (in.op) {
    case Op::argument: return fill([given = frame.arguments, word = in.id](Id lane) { return given[lane][word]; });
    case Op::self: return fill([&](Id lane) { return table.handle(frame.row(lane)); });
    case Op::index: return fill([&](Id lane) { return to_word(table.identity(frame.row(lane)).name.index); });
    case Op::copy_small:
        return each(
            [&](Id lane) { table.smalls(in.out.index)[frame.row(lane)] = table.smalls(in.a.index)[frame.row(lane)]; });
    case Op::lookup: {
        const Lanes* rows = lanes(frame, in.inputs);
        return fill([&](Id lane) { return rows[row_number(a, lane, in.inputs.size())][lane]; });
    }
    case Op::store_at: {
        if (in.touches) touch(frame, active);
        const Lanes* rows = lanes(frame, in.outputs);
        const Lanes value = lanes(frame, in.b);
        return each([&](Id lane) { rows[row_number(a, lane, in.outputs.size())][lane] = value[lane]; });
    }
    case Op::exists: return exists(frame, in, active);
    case Op::is:
    case Op::has: return test(frame, in, active);
    case Op::write: return write(frame, in, active);
    case Op::format_single:
        return fill([&](Id lane) { return state_.texts.intern(single_text(program::to_number(a[lane]))); });
    case Op::parse_number:
        return fill([&](Id lane) {
            const std::optional<double> number = number_in(state_.texts[a[lane]]);
            if (!number) fault(frame, in, lane);
            return program::to_word(number.value_or(0));
        });
    case Op::format: return format(frame, in, active);
    case Op::host: return call_host(frame, in, active);
    default: return;
    }
}

}  // namespace cbp::vm
