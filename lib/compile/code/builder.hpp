// Builds one block, folding constants as it goes.
//
// A condition is a mask, or the constant 0 or 1. An operand that names a column is read when it is used, not when it
// was made, so what must outlive an assignment has to be copied.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "compile/code/pools.hpp"

namespace cbp::compile {

class Builder {
public:
    Builder(Pools& pools, Id table) : pools_(pools), table_(table) {}

    Operand number(double value) { return pools_.number(value); }
    bool is(Operand operand, double value) const {
        return operand.is_constant() && pools_.program.number(operand) == value;
    }
    Operand new_word() { return {Operand::Place::word, 0, registers_++}; }
    Operand new_mask() { return {Operand::Place::mask, 0, registers_++}; }

    // `site` is the fault for a result that is not finite.
    Operand calculate(Op op, Id site, Operand a, Operand b = {}, Operand c = {});
    Operand compare(Op op, Operand a, Operand b);
    Operand both(Operand a, Operand b);
    Operand either(Operand a, Operand b);
    Operand negation(Operand condition);
    Operand select(Operand condition, Operand yes, Operand no);
    Operand holds(program::Guard guard, Id table = no_id);
    // A bool is a condition or a word.
    Operand to_condition(Operand boolean);
    Operand to_word(Operand boolean);

    // Gives an operand whose value no assignment can change.
    Operand snapshot(Operand operand);
    // A register that branches may assign.
    Operand variable(Operand initial);
    Operand condition_variable(Operand initial);
    void assign(Operand target, Operand value);
    void set_small(Id column, Id value);

    // An instruction with one result.
    Operand word_of(Instruction in);
    Operand mask_of(Instruction in);
    void emit(Id site, std::vector<Operand> values = {});
    void call(Id block, bool inlines);
    void leave() { add({.op = Op::leave}); }
    void add(Instruction in, Code body = {});

    // Takes the code that `build` makes instead of adding it.
    template <class Build>
    Code capture(const Build& build) {
        Code outer = std::exchange(code_, {});
        build();
        return std::exchange(code_, std::move(outer));
    }
    // The body is built even if it can never run, so that its errors are found.
    template <class Build>
    void when(Operand condition, const Build& build) {
        add_branch(condition, capture(build));
    }
    template <class Build>
    void leavable(const Build& build) {
        add({.op = Op::scope}, capture(build));
    }
    void add_branch(Operand condition, Code body);
    void append(Code code);
    // Whether running it for all lanes is harmless, and quicker than a branch.
    static bool is_cheap(const Code& code);

    // Makes it a draft. Gives no_id if nothing is left to do.
    Id finish(std::string name, bool reuses, bool others_are_frozen);

private:
    Operand localised(Operand operand) const;
    std::optional<Operand> simplified(Op op, Operand a, Operand b);

    Pools& pools_;
    Id table_;
    Id registers_ = 0;
    Code code_;
};

}  // namespace cbp::compile
