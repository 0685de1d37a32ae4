#include "compile/code/builder.hpp"

#include <algorithm>

namespace cbp::compile {
namespace {

constexpr std::size_t most_inlined = 24;

// A selector keeps what it learns in columns of its own, so it is never copied.
std::size_t inlined_size(const Code& code) {
    std::size_t size = 0;
    for (auto node = code.begin(); node != code.end() && size <= most_inlined; ++node)
        size += node->in.op == Op::query ? most_inlined + 1 : 1 + inlined_size(node->body);
    return size;
}

void shift_registers(Code& code, Id by) {
    const auto shift = [&](Operand& operand) { operand.index += operand.is_register() ? by : 0; };
    for_each_instruction(code, [&](Instruction& in) {
        for_each_use(in, shift);
        for_each_result(in, shift);
    });
}

}  // namespace

// The world's code has the world's columns as its own.
Operand Builder::localised(Operand operand) const {
    const bool own =
        table_ == program::world_table && operand.place == Operand::Place::shared && operand.table == table_;
    return own ? Operand::column(operand.index) : operand;
}

void Builder::add(Instruction in, Code body) {
    const auto localise = [&](Operand& operand) { operand = localised(operand); };
    for_each_use(in, localise);
    for_each_result(in, localise);
    code_.push_back({std::move(in), std::move(body)});
}

Operand Builder::word_of(Instruction in) {
    const Operand out = in.out = new_word();
    add(std::move(in));
    return out;
}

Operand Builder::mask_of(Instruction in) {
    const Operand out = in.out = new_mask();
    add(std::move(in));
    return out;
}

// These hold because every value is finite, and nothing can tell -0 from 0.
std::optional<Operand> Builder::simplified(Op op, Operand a, Operand b) {
    if (op == Op::add && is(a, 0)) return b;
    if ((op == Op::add || op == Op::subtract) && is(b, 0)) return a;
    if (op == Op::multiply && (is(a, 1) || is(b, 0))) return b;
    if (op == Op::multiply && (is(b, 1) || is(a, 0))) return a;
    if (op == Op::divide && is(b, 1)) return a;
    if (op == Op::divide_or_zero && is(a, 0)) return a;
    return std::nullopt;
}

Operand Builder::calculate(Op op, Id site, Operand a, Operand b, Operand c) {
    if (a.is_constant() && (!b || b.is_constant()) && (!c || c.is_constant())) {
        const auto value = [&](Operand operand) { return operand ? pools_.program.number(operand) : 0; };
        const double result = program::calculate(op, value(a), value(b), value(c));
        if (std::isfinite(result)) return number(result);
    }
    if (const std::optional<Operand> simple = simplified(op, a, b)) return *simple;
    return word_of({.op = op, .site = site, .a = a, .b = b, .c = c});
}

Operand Builder::compare(Op op, Operand a, Operand b) {
    // Fusion and the kernels look for a constant on the right.
    if (a.is_constant() && !b.is_constant()) return compare(program::mirrored(op), b, a);
    if (!a.is_constant() || !b.is_constant()) return mask_of({.op = op, .a = a, .b = b});
    const program::Program& program = pools_.program;
    return number((op == Op::same ? a == b : program::compare(op, program.number(a), program.number(b))) ? 1 : 0);
}

Operand Builder::both(Operand a, Operand b) {
    if (a.is_constant()) return is(a, 0) ? a : b;
    if (b.is_constant()) return is(b, 0) ? b : a;
    return mask_of({.op = Op::mask_and, .a = a, .b = b});
}

Operand Builder::either(Operand a, Operand b) {
    if (a.is_constant()) return is(a, 0) ? b : a;
    if (b.is_constant()) return is(b, 0) ? a : b;
    return mask_of({.op = Op::mask_or, .a = a, .b = b});
}

Operand Builder::negation(Operand condition) {
    if (condition.is_constant()) return number(is(condition, 0) ? 1 : 0);
    return mask_of({.op = Op::mask_not, .a = condition});
}

Operand Builder::select(Operand condition, Operand yes, Operand no) {
    if (condition.is_constant() || yes == no) return is(condition, 0) ? no : yes;
    return word_of({.op = Op::select, .a = condition, .b = yes, .c = no});
}

Operand Builder::holds(program::Guard guard, Id table) {
    if (guard.always()) return number(1);
    const Operand column = table == no_id ? Operand::column(guard.column) : Operand::shared(table, guard.column);
    return mask_of({.op = Op::in_range, .low = guard.low, .high = guard.high, .a = column});
}

Operand Builder::to_condition(Operand boolean) {
    return boolean.place == Operand::Place::mask ? boolean : compare(Op::not_equal, boolean, number(0));
}

Operand Builder::to_word(Operand boolean) {
    return boolean.place == Operand::Place::mask ? select(boolean, number(1), number(0)) : boolean;
}

Operand Builder::snapshot(Operand operand) { return operand.is_stored() ? variable(operand) : operand; }
Operand Builder::variable(Operand initial) { return word_of({.op = Op::move, .a = initial}); }
Operand Builder::condition_variable(Operand initial) { return mask_of({.op = Op::mask_move, .a = initial}); }

void Builder::assign(Operand target, Operand value) {
    if (localised(target) == localised(value)) return;
    const Op op = target.place == Operand::Place::mask ? Op::mask_move : Op::move;
    add({.op = op, .masked = true, .out = target, .a = value});
}

void Builder::set_small(Id column, Id value) {
    add({.op = Op::set_small, .low = static_cast<std::uint16_t>(value), .out = Operand::column(column)});
}

void Builder::emit(Id site, std::vector<Operand> values) {
    for (Operand& value : values) value = to_word(value);
    add({.op = Op::emit, .site = site, .inputs = std::move(values)});
}

void Builder::call(Id block, bool inlines) {
    if (block == no_id) return;
    const Pools::Draft& callee = pools_.drafts.at(block);
    if (!inlines || inlined_size(callee.code) > most_inlined) return add({.op = Op::call, .id = block});
    Code code = callee.code;
    shift_registers(code, registers_);
    registers_ += callee.registers;
    append(std::move(code));
}

void Builder::add_branch(Operand condition, Code body) {
    if (!condition.is_constant())
        add({.op = Op::branch, .a = condition}, std::move(body));
    else if (!is(condition, 0))
        append(std::move(body));
}

void Builder::append(Code code) {
    code_.insert(code_.end(), std::make_move_iterator(code.begin()), std::make_move_iterator(code.end()));
}

bool Builder::is_cheap(const Code& code) {
    constexpr std::size_t most = 4;
    return code.size() <= most &&
           std::ranges::all_of(code, [](const Node& node) { return is_pure(node.in.op) && !goes_by_lane(node.in.op); });
}

Id Builder::finish(std::string name, bool reuses, bool others_are_frozen) {
    if (reuses) {
        reuse_results(code_, registers_, others_are_frozen);
        drop_repeated_branches(code_, registers_);
    }
    std::vector<Id> uses = count_uses(code_, registers_);
    remove_dead_code(code_, uses);
    if (code_.empty()) return no_id;
    const auto id = static_cast<Id>(pools_.program.blocks.size());
    pools_.program.blocks.push_back({std::move(name), table_});
    pools_.drafts[id] = {std::move(code_), registers_};
    return id;
}

}  // namespace cbp::compile
