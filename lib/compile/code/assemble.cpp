#include <algorithm>

#include "compile/code/node.hpp"

namespace cbp::compile {
namespace {

using program::Leaving;

void list_arms(std::vector<Instruction>& code, Id place) {
    Instruction& dispatch = code[place];
    dispatch.id = 0;
    dispatch.low = code[place + 1].low;
    for (Id arm = place + 1; arm != dispatch.end; arm = code[arm].end) {
        code[arm].id = dispatch.id++;
        dispatch.high = code[arm].high;
        dispatch.arms.resize(code[arm].low - dispatch.low, no_id);
        dispatch.arms.resize(code[arm].high - dispatch.low, arm);
    }
}

// Gives what becomes of the lanes that run it.
Leaving flatten(Code& tree, std::vector<Instruction>& code) {
    Leaving leaving = Leaving::never;
    for (Node& node : tree) {
        const auto place = static_cast<Id>(code.size());
        const Op op = node.in.op;
        code.push_back(std::move(node.in));
        if (op == Op::leave) return Leaving::always;
        if (op == Op::keep) leaving = Leaving::sometimes;
        if (!has_body(op)) continue;

        code[place].sparseness = sparseness_of(node.body);
        const Leaving inner = flatten(node.body, code);
        code[place].end = static_cast<Id>(code.size());
        if (op == Op::dispatch) list_arms(code, place);
        if (op == Op::scope || op == Op::query || inner == Leaving::never) continue;
        code[place].leaving = inner;
        leaving = Leaving::sometimes;
    }
    return leaving;
}

struct Life {
    Id first = no_id;
    Id last = 0;
};

template <class In, class Visit>
void for_each_register(In& in, Visit visit) {
    const auto if_register = [&](auto& operand) {
        if (operand.is_register()) visit(operand);
    };
    for_each_use(in, if_register);
    for_each_result(in, if_register);
}

bool runs_repeatedly(Op op) { return op == Op::repeat || op == Op::query; }

std::vector<Life> find_lives(const std::vector<Instruction>& code, Id registers) {
    std::vector<Life> lives(registers);
    std::vector<Id> loops;  // those that are open, the outermost first
    for (Id place = 0; place < code.size(); ++place) {
        while (!loops.empty() && code[loops.back()].end <= place) loops.pop_back();
        if (runs_repeatedly(code[place].op)) loops.push_back(place);
        for_each_register(code[place], [&](Operand reg) {
            Life& life = lives[reg.index];
            life.first = std::min(life.first, place);
            // What a loop takes from outside is needed until the loop ends.
            const auto loop = std::ranges::lower_bound(loops, life.first);
            life.last = std::max(life.last, loop == loops.end() ? place : code[*loop].end);
        });
    }
    return lives;
}

void add_once(std::vector<Operand>& list, std::size_t first) {
    std::sort(list.begin() + static_cast<std::ptrdiff_t>(first), list.end());
    list.erase(std::unique(list.begin() + static_cast<std::ptrdiff_t>(first), list.end()), list.end());
}

// A body may run in a frame of its own, so it lists the registers that cross its edge.
void list_crossings(std::vector<Instruction>& code, const std::vector<Life>& lives) {
    for (Id place = 0; place < code.size(); ++place) {
        Instruction& in = code[place];
        if (!has_body(in.op) || in.op == Op::scope || in.op == Op::dispatch) continue;
        const std::size_t own_inputs = in.inputs.size();
        const Id first_inside = in.op == Op::repeat ? place + 1 : place;
        for (Id inner = place + 1; inner < in.end; ++inner) {
            for_each_register(code[inner], [&](Operand reg) {
                if (lives[reg.index].first < first_inside) in.inputs.push_back(reg);
            });
            for_each_result(code[inner], [&](Operand reg) {
                if (reg.is_register() && lives[reg.index].first < place && lives[reg.index].last >= in.end) {
                    in.outputs.push_back(reg);
                }
            });
        }
        add_once(in.inputs, own_inputs);
        if (in.op != Op::query) add_once(in.outputs, 0);
    }
}

void allocate(program::Block& block, const std::vector<Life>& lives) {
    std::vector<Id> places(lives.size(), no_id);
    std::vector<std::vector<Operand>> dying(block.code.size() + 1);
    std::vector<Id> free_words;
    std::vector<Id> free_masks;
    const auto release = [&](std::vector<Operand>& registers) {
        for (const Operand reg : registers) {
            (reg.place == Operand::Place::word ? free_words : free_masks).push_back(places[reg.index]);
        }
        registers.clear();
    };
    for (Id place = 0; place < block.code.size(); ++place) {
        Instruction& in = block.code[place];
        // A result may take the place of an operand that is read for the last time, unless a body still needs that.
        if (!has_body(in.op)) release(dying[place]);
        for_each_result(in, [&](Operand reg) {
            if (!reg.is_register() || places[reg.index] != no_id) return;
            const bool is_word = reg.place == Operand::Place::word;
            std::vector<Id>& free = is_word ? free_words : free_masks;
            if (free.empty()) free.push_back((is_word ? block.word_registers : block.mask_registers)++);
            places[reg.index] = free.back();
            free.pop_back();
            dying[lives[reg.index].last].push_back(reg);
        });
        release(dying[place]);
    }
    for (Instruction& in : block.code) {
        for_each_register(in, [&](Operand& reg) { reg.index = places[reg.index]; });
    }
}

}  // namespace

void assemble(Code code, Id registers, program::Block& block) {
    flatten(code, block.code);
    const std::vector<Life> lives = find_lives(block.code, registers);
    list_crossings(block.code, lives);
    allocate(block, lives);
}

}  // namespace cbp::compile
