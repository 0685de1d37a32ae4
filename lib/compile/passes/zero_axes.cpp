// Most games are played on a plane, where one part of every vec is 0 throughout. This makes such parts constants.
//
// It takes every part of every vec to be 0, and withdraws that wherever some code may store anything else, until no
// more is withdrawn.
#include <utility>

#include "compile/passes/passes.hpp"

namespace cbp::compile {
namespace {

using program::Program;

// Each round follows a value through at least one more column. Giving up is always right.
constexpr int most_rounds = 12;

bool is_zero_whatever_b_is(Op op) { return op == Op::multiply || op == Op::divide || op == Op::divide_or_zero; }

bool is_zero_if_all_operands_are(Op op) {
    return op == Op::add || op == Op::subtract || op == Op::negate || op == Op::abs || op == Op::min || op == Op::max ||
           op == Op::floor || op == Op::ceil || op == Op::round || op == Op::move;
}

class ZeroAxes {
public:
    explicit ZeroAxes(Pools& pools) : pools_(pools), program_(pools.program), zero_(program_.shapes.size()) {
        for (Id table = 0; table < program_.shapes.size(); ++table) {
            zero_[table].resize(program_.shapes[table].columns.size());
            for (const program::Slot& slot : program_.shapes[table].slots) {
                for (const Operand word : slot.words) {
                    if (table == program::world_table || slot.type.kind != program::Kind::vec ||
                        word.place != Operand::Place::column)
                        continue;
                    changed_ = zero_[table][word.index] = true;
                }
            }
        }
        for (const auto& [maker, given] : program_.declared) {
            for (Id word = 0; word < given.size(); ++word) {
                if (given[word] != 0) given_other_.emplace(program_.makers[maker].values, word);
            }
        }
        for (const program::Maker& maker : program_.makers) makers_blocks_.insert(maker.values);
    }

    void run() {
        if (!changed_) return;
        for (int round = 0; changed_; ++round) {
            if (round == most_rounds) return;
            changed_ = false;
            zero_fields_.clear();
            for (const auto& [block, draft] : pools_.drafts) follow(block, draft);
        }
        for (auto& [block, draft] : pools_.drafts) rewrite(block, draft);
        for (Id table = 0; table < program_.shapes.size(); ++table) {
            for (program::Slot& slot : program_.shapes[table].slots) replace_words(table, slot.words);
        }
        for (program::Field& field : program_.fields) {
            for (program::Field::Place& place : field.places) replace_words(place.table, place.words);
        }
    }

private:
    bool is_zero(Operand operand, Id table) const {
        switch (operand.place) {
        case Operand::Place::constant: return program_.constants[operand.index] == 0;
        case Operand::Place::word: return !other_registers_[operand.index];
        case Operand::Place::column: return zero_[table][operand.index];
        case Operand::Place::shared: return zero_[operand.table][operand.index];
        default: return !operand;
        }
    }
    bool is_zero(Operand operand) const { return is_zero(operand, table_); }

    void withdraw(Operand operand, Id table) {
        if (operand.is_constant() || operand.place == Operand::Place::mask || !is_zero(operand, table)) return;
        if (operand.is_register()) {
            other_registers_[operand.index] = true;
        } else {
            zero_[operand.place == Operand::Place::shared ? operand.table : table][operand.index] = false;
            changed_ = true;
        }
    }

    bool is_zero_field(Id field, std::size_t part) {
        const auto [known, is_new] = zero_fields_.try_emplace({field, part});
        if (!is_new) return known->second;
        return known->second = std::ranges::all_of(program_.fields[field].places, [&](const auto& place) {
                   return place.words.size() == 3 && is_zero(place.words[part], place.table);
               });
    }

    bool gives_zero(const Instruction& in) const {
        if (in.op == Op::argument) return makers_blocks_.contains(block_) && !given_other_.contains({block_, in.id});
        if (in.op == Op::select) return is_zero(in.b) && is_zero(in.c);
        return (is_zero_whatever_b_is(in.op) && is_zero(in.a)) || (in.op == Op::multiply && is_zero(in.b)) ||
               (is_zero_if_all_operands_are(in.op) && is_zero(in.a) && is_zero(in.b));
    }

    // Gives `other_registers_` its values for this block.
    void follow(Id block, const Pools::Draft& draft) {
        block_ = block;
        table_ = program_.blocks[block].table;
        other_registers_.assign(draft.registers, false);
        // A variable that is assigned late changes what was said of its earlier uses.
        for (int round = 0; round == 0 || std::exchange(variable_changed_, false); ++round) {
            if (round == most_rounds) other_registers_.assign(draft.registers, true);
            follow(draft.code);
        }
    }

    void follow(const Code& code) {
        for (const auto& [in, body] : code) {
            if (in.out && !gives_zero(in)) {
                variable_changed_ |= in.masked && in.out.is_register() && is_zero(in.out);
                withdraw(in.out, table_);
            }
            follow(body);
            const bool sums_vecs = in.op == Op::query && program_.queries[in.id].fold == program::Query::Fold::sum &&
                                   in.outputs.size() == 4 && !body.empty() && body.back().in.op == Op::yield;
            for (std::size_t part = 0; part < in.outputs.size(); ++part) {
                const bool zero = in.op == Op::read ? in.outputs.size() == 3 && is_zero_field(in.id, part)
                                                    : sums_vecs && part > 0 && is_zero(body.back().in.inputs[part - 1]);
                if (!zero) withdraw(in.outputs[part], table_);
            }
            if (in.op == Op::write && written_fields_.insert(in.id).second) {
                for (const program::Field::Place& place : program_.fields[in.id].places) {
                    for (const Operand word : place.words) withdraw(word, place.table);
                }
            }
            if (in.op == Op::emit && program_.sites[in.site].kind == Site::Kind::spawn) {
                const Id values = program_.makers[program_.sites[in.site].id].values;
                for (Id word = 0; word < in.inputs.size(); ++word)
                    changed_ |= !is_zero(in.inputs[word]) && given_other_.emplace(values, word).second;
            }
        }
    }

    void rewrite(Id block, Pools::Draft& draft) {
        follow(block, draft);
        for_each_instruction(draft.code, [&](Instruction& in) {
            // Dividing 0 may still be a fault.
            if (in.out && is_zero(in.out) && in.op != Op::divide) in = {.op = Op::move};
            for_each_use(in, [&](Operand& used) {
                if (is_zero(used)) used = pools_.number(0);
            });
        });
        std::vector<Id> uses = count_uses(draft.code, draft.registers);
        remove_dead_code(draft.code, uses);
    }

    void replace_words(Id table, std::vector<Operand>& words) {
        for (Operand& word : words) {
            if (word.is_stored() && is_zero(word, table)) word = pools_.number(0);
        }
    }

    Pools& pools_;
    Program& program_;
    std::vector<std::vector<bool>> zero_;  // by table and column
    std::set<Id> makers_blocks_, written_fields_;
    std::set<std::pair<Id, Id>> given_other_;  // a maker's block, and an argument that may not be 0
    std::map<std::pair<Id, std::size_t>, bool> zero_fields_;
    bool changed_ = false;

    Id block_ = 0;
    Id table_ = 0;
    std::vector<bool> other_registers_;  // that may not be 0
    bool variable_changed_ = false;
};

}  // namespace

void drop_zero_axes(Pools& pools) { ZeroAxes(pools).run(); }

}  // namespace cbp::compile
