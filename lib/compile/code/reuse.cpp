// Drops an instruction whose result an earlier one, on the same lanes or more, has already computed.
#include <algorithm>
#include <tuple>
#include <utility>

#include "compile/code/node.hpp"

namespace cbp::compile {
namespace {

// Older results are forgotten, which bounds both the search and how long registers stay in use.
constexpr std::size_t most_remembered = 48;

// What some code may assign.
struct Writes {
    std::vector<Operand> operands;
    bool any_column = false;
    bool anything = false;  // there were too many to list

    void add(const Writes& other) {
        any_column |= other.any_column;
        anything |= other.anything;
        for (const Operand operand : other.operands) add(operand);
    }
    void add(Operand operand) {
        if (operands.size() > most_remembered)
            anything = true;
        else if (std::ranges::find(operands, operand) == operands.end())
            operands.push_back(operand);
    }
    bool affects(const Instruction& in) const {
        bool found = anything;
        for_each_use(in, [&](Operand used) {
            found |= (any_column && used.is_stored()) ||
                     std::ranges::any_of(operands, [&](Operand written) { return may_alias(used, written); });
        });
        return found;
    }
};

Writes writes_of(const Instruction& in) {
    Writes writes{{}, in.op == Op::call || in.op == Op::write};
    for_each_result(in, [&](Operand out) {
        if (in.masked || out.is_stored()) writes.add(out);
    });
    return writes;
}

void add_all_writes(const Code& code, Writes& writes) {
    for (const Node& node : code) {
        writes.add(writes_of(node.in));
        add_all_writes(node.body, writes);
    }
}

class Reuse {
public:
    Reuse(Id registers, bool others_are_frozen) : replacements_(registers), others_are_frozen_(others_are_frozen) {}

    using Known = std::vector<const Instruction*>;
    // What was written by the lanes that reach the end of some code, and by those that leave on the way.
    struct Written {
        Writes staying, leaving;
    };

    Written visit(Code& code, Known known) {
        Written written;
        for (Node& node : code) {
            Instruction& in = node.in;
            for_each_use(in, [&](Operand& used) {
                if (used.is_register() && replacements_[used.index]) used = replacements_[used.index];
            });
            if (in.op == Op::leave || in.op == Op::keep) written.leaving.add(written.staying);
            if (in.op == Op::leave) return {{}, written.leaving};
            if (is_reusable(in)) {
                reuse_or_remember(in, known);
                continue;
            }
            const Written here = has_body(in.op) ? visit_body(node, known) : Written{writes_of(in)};
            std::erase_if(known, [&](const Instruction* earlier) { return here.staying.affects(*earlier); });
            if (has_body(in.op)) written.leaving.add(written.staying);
            written.leaving.add(here.leaving);
            written.staying.add(here.staying);
        }
        return written;
    }

private:
    // One that can fault counts too: had it done so, the earlier one would have, first.
    bool is_reusable(const Instruction& in) const {
        if (in.op == Op::read || in.op == Op::has || in.op == Op::is) return others_are_frozen_;
        return program::is_arithmetic(in.op) || program::is_comparison(in.op) || in.op == Op::same ||
               in.op == Op::in_range || in.op == Op::exists || in.op == Op::self || in.op == Op::lookup ||
               (in.op >= Op::grid_cell && is_pure(in.op));
    }

    void reuse_or_remember(Instruction& in, Known& known) {
        const auto found = std::ranges::find_if(known, [&](const Instruction* earlier) {
            return std::tie(earlier->op, earlier->id, earlier->low, earlier->high, earlier->a, earlier->b, earlier->c,
                            earlier->inputs) == std::tie(in.op, in.id, in.low, in.high, in.a, in.b, in.c, in.inputs);
        });
        if (found == known.end()) {
            if (known.size() == most_remembered) known.erase(known.begin());
            return known.push_back(&in);
        }
        if (in.out) replacements_[in.out.index] = (*found)->out;
        for (std::size_t place = 0; place < in.outputs.size(); ++place)
            replacements_[in.outputs[place].index] = (*found)->outputs[place];
        in = {.op = Op::move};  // with no result, and so dead
    }

    Written visit_body(Node& node, Known known) {
        Written written;
        if (node.in.op == Op::dispatch) {
            for (Node& arm : node.body) {
                const Written of_arm = visit(arm.body, known);
                written.staying.add(of_arm.staying);
                written.leaving.add(of_arm.leaving);
            }
            return written;
        }
        // A selector's body has other lanes, and a loop's sees what its earlier rounds wrote.
        if (node.in.op == Op::query) known.clear();
        if (node.in.op == Op::repeat) {
            add_all_writes(node.body, written.staying);
            std::erase_if(known, [&](const Instruction* earlier) { return written.staying.affects(*earlier); });
        }
        written = visit(node.body, std::move(known));
        if (node.in.op == Op::scope) written.staying.add(std::exchange(written.leaving, {}));
        return written;
    }

    std::vector<Operand> replacements_;  // by register
    bool others_are_frozen_;
};

}  // namespace

void reuse_results(Code& code, Id registers, bool others_are_frozen) {
    Reuse(registers, others_are_frozen).visit(code, {});
}

}  // namespace cbp::compile
