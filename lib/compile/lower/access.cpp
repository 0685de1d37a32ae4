// Reading and assigning what a reference refers to.
#include <fmt/format.h>

#include "compile/lower/reference.hpp"

namespace cbp::compile {
namespace {

using Form = Reference::Form;
using syntax::Operator;

Id read_fault(Lowering& at, const Reference& reference) {
    return at.compilation.fault(at.visible(reference.span), reference.name, Site::Kind::read_fault);
}

void require(Lowering& at, const Reference& reference) {
    at.when(at.negation(at.holds(reference.needs)), [&] { at.emit(read_fault(at, reference), {at.self().word()}); });
}

// One word of the value, for each row.
std::vector<Operand> word_by_row(const Reference& reference, unsigned part) {
    std::vector<Operand> rows;
    for (std::size_t word = std::max(reference.axis, 0) + part; word < reference.words.size();
         word += reference.type.width()) {
        rows.push_back(reference.words[word]);
    }
    return rows;
}

std::optional<std::size_t> constant_row(Lowering& at, const Reference& reference) {
    if (!reference.row) return 0;
    return reference.row.is_constant() ? std::optional(static_cast<std::size_t>(at.program().number(reference.row)))
                                       : std::nullopt;
}

bool is_whole(Lowering& at, const Reference& reference) {
    const std::string& name = reference.component.empty() ? reference.name : reference.component;
    if (reference.form == Form::component) {
        at.error(reference.span, fmt::format("'{}' is a component, not a value", name),
                 fmt::format("name a field, or ask `has({})`", name));
    } else if (reference.form == Form::table) {
        at.error(reference.span, fmt::format("'{}' is a table, not a value", name),
                 fmt::format("name a row, as in `{}.ROW`", name));
    } else if (reference.form == Form::world) {
        at.error(reference.span, "`world` is not a value", "name one of its variables, as in `world.score`");
    } else if (reference.per != no_id && !reference.row) {
        at.error(reference.span, fmt::format("'{}' has a value for each row of a table", name),
                 fmt::format("say which: `{}[ROW]`", name));
    } else {
        return true;
    }
    return false;
}

void note_world_read(Lowering& at, const Reference& reference) {
    if (at.scope.role.alone) return;
    if (at.unit != nullptr) at.unit->reads.insert(reference.name);
    if (!at.written.contains(reference.name)) return;
    at.error(reference.span, fmt::format("{} is read after this block has written it", reference.name),
             "an entity's writes to `world` land when the step ends, so this would be the old value; read it first, "
             "with `let`");
}

Op op_of(Operator op) {
    switch (op) {
    case Operator::add: return Op::add;
    case Operator::subtract: return Op::subtract;
    case Operator::multiply: return Op::multiply;
    case Operator::divide: return Op::divide;
    default: return Op::move;
    }
}

void defer_world_write(Lowering& at, const Reference& target, Operator op, const Value& value, Span span) {
    const Type type = target.value_type();
    at.expect(op == Operator::assign ? value : combine(at, op, at.unknown(type), at.unknown(value.type), span), type,
              span, target.name);
    if (at.unit == nullptr || type.kind == Kind::unknown || value.type.kind == Kind::unknown) return;
    const Id failure = at.compilation.text(op == Operator::divide ? "division by zero"
                                                                  : "overflow: the result is too large for a number");
    for (unsigned part = 0; part < type.width(); ++part) {
        const Operand word = at.to_word(value.words[value.type.width() == 1 ? 0 : part]);
        program::WorldWrite write{
            at.compilation.text(target.name), {}, op_of(op), false, op == Operator::assign && at.writes_constant};
        for (const Operand column : word_by_row(target, part)) write.columns.push_back(column.index);
        const Id id = at.unit->writes.emplace_back(static_cast<Id>(at.program().world_writes.size()));
        at.program().world_writes.push_back(std::move(write));
        at.emit(at.site({.kind = Site::Kind::world_write, .span = span, .text = failure, .id = id}),
                {at.has_written, target.row ? target.row : at.number(0), word});
        at.assign(at.has_written, at.number(1));
    }
    at.written.insert(target.name);
}

void store_words(Lowering& at, const Reference& target, Value value) {
    // A part must be read before an earlier part overwrites it.
    for (unsigned part = 1; part < value.type.width(); ++part) {
        const auto overwrites = [&](Operand word) { return word.index == value.words[part].index; };
        if (word_by_row(target, part) != std::vector{value.words[part]} &&
            std::ranges::any_of(target.words, overwrites)) {
            value.words[part] = at.snapshot(value.words[part]);
        }
    }
    const std::optional<std::size_t> row = constant_row(at, target);
    const Operand varying_row = row ? Operand{} : at.snapshot(target.row);
    for (unsigned part = 0; part < value.type.width(); ++part) {
        const std::vector<Operand> rows = word_by_row(target, part);
        const Operand word = at.to_word(value.words[part]);
        // A constant is assigned only by code that never runs.
        if (!rows[0].is_stored() || (rows[0].place == Operand::Place::shared && target.own && !target.is_world))
            continue;
        if (row)
            at.assign(rows[*row], word);
        else
            at.add({.op = Op::store_at, .a = varying_row, .b = word, .outputs = rows});
    }
}

}  // namespace

Value load(Lowering& at, const Reference& reference) {
    if (!is_whole(at, reference)) return at.unknown();
    if (reference.form == Form::value) return reference.value;
    if (at.scope.unready.contains(reference.variable)) {
        return at.error(reference.span, fmt::format("'{}' is read before it has its initial value", reference.name),
                        "values are given in order: the Transform, the vars as written, then the other components");
    }
    if (reference.is_world) note_world_read(at, reference);
    Value value{reference.value_type()};
    if (value.type.kind == Kind::unknown) return at.unknown();

    if (reference.form == Form::field) {
        std::vector<Operand> words;
        for (unsigned part = 0; part < reference.type.width(); ++part) words.push_back(at.new_word());
        std::copy_n(words.begin() + std::max(reference.axis, 0), value.type.width(), value.words.begin());
        at.add({.op = reference.own ? Op::read_own : Op::read,
                .id = reference.field,
                .site = read_fault(at, reference),
                .a = reference.value.word(),
                .b = reference.row,
                .outputs = std::move(words)});
        return value;
    }
    require(at, reference);
    const std::optional<std::size_t> row = constant_row(at, reference);
    for (unsigned part = 0; part < value.type.width(); ++part) {
        std::vector<Operand> rows = word_by_row(reference, part);
        at.compilation.count_work(reference.span, row ? 0 : rows.size());
        value.words[part] =
            row ? rows[*row] : at.word_of({.op = Op::lookup, .a = reference.row, .inputs = std::move(rows)});
    }
    if (reference.variable != nullptr) value.named = reference.variable->named;
    return value;
}

void store(Lowering& at, const Reference& target, Operator op, const Value& value, Span span) {
    if (!is_whole(at, target)) return;
    if (!target.refusal.empty()) {
        at.error(target.span, target.refusal, target.refusal_hint);
        return;
    }
    if (target.form == Form::value) return;
    if (target.is_world && !at.scope.role.alone) return defer_world_write(at, target, op, value, span);

    const std::string what = fmt::format("'{}'", target.name);
    const Value result = at.expect(op == Operator::assign ? value : combine(at, op, load(at, target), value, span),
                                   target.value_type(), span, what);
    if (target.form == Form::stored) {
        require(at, target);
        return store_words(at, target, result);
    }
    std::vector<Operand> words;
    for (const Operand word : result.all()) words.push_back(at.snapshot(at.to_word(word)));
    at.add({.op = Op::write,
            .low = static_cast<std::uint16_t>(std::max(target.axis, 0)),
            .high = static_cast<std::uint16_t>(target.type.width()),
            .id = target.field,
            .site = read_fault(at, target),
            .a = target.value.word(),
            .b = target.row,
            .inputs = std::move(words)});
}

}  // namespace cbp::compile
