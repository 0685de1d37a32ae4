#include <fmt/format.h>

#include "base/text.hpp"
#include "program/program.hpp"

namespace cbp::program {
namespace {

std::string operand_text(const Program& program, Operand operand) {
    switch (operand.place) {
    case Operand::Place::none: return "_";
    case Operand::Place::constant: {
        // Texts and entities are small whole numbers, which no scenario's number is near.
        const Word word = program.constants[operand.index];
        return word != 0 && word <= no_id ? fmt::format("#{}", word) : number_text(to_number(word));
    }
    case Operand::Place::word: return fmt::format("r{}", operand.index);
    case Operand::Place::mask: return fmt::format("m{}", operand.index);
    case Operand::Place::column: return fmt::format("c{}", operand.index);
    case Operand::Place::shared: return fmt::format("t{}.c{}", operand.table, operand.index);
    case Operand::Place::clock: return fmt::format("clock{}", operand.index);
    }
    return {};
}

std::string list_text(const Program& program, const std::vector<Operand>& operands) {
    std::vector<std::string> texts;
    texts.reserve(operands.size());
    for (const Operand operand : operands) texts.push_back(operand_text(program, operand));
    return fmt::format("({})", fmt::join(texts, " "));
}

}  // namespace

std::string_view name_of(Op op) {
    static constexpr std::array names{
#define CBP_NAME(name, ...) #name,
        CBP_ARITHMETIC(CBP_NAME) CBP_COMPARISONS(CBP_NAME) CBP_OTHER_OPERATIONS(CBP_NAME)
#undef CBP_NAME
    };
    return names[static_cast<std::size_t>(op)];
}

std::string print(const Program& program, const Block& block) {
    std::string text;
    std::vector<Id> open;
    for (Id at = 0; at < block.code.size(); ++at) {
        const Instruction& instruction = block.code[at];
        while (!open.empty() && open.back() <= at) open.pop_back();
        text.append(2 * open.size(), ' ');
        if (instruction.out) text += operand_text(program, instruction.out) + " = ";
        text += name_of(instruction.op);
        for (const Operand operand : {instruction.a, instruction.b, instruction.c}) {
            if (operand) text += " " + operand_text(program, operand);
        }
        if (instruction.narrow != no_id) text += fmt::format(" narrow c{}", instruction.narrow);
        if (instruction.op == Op::set_small) text += fmt::format(" {}", instruction.low);
        if (instruction.high != 0) text += fmt::format(" [{}, {})", instruction.low, instruction.high);
        if (instruction.op == Op::call) text += " " + program.blocks[instruction.id].name;
        if (!instruction.inputs.empty()) text += " " + list_text(program, instruction.inputs);
        if (!instruction.outputs.empty()) text += " -> " + list_text(program, instruction.outputs);
        text += '\n';
        if ((traits(instruction.op) & has_body) != 0) open.push_back(instruction.end);
    }
    return text;
}

}  // namespace cbp::program
