// A program under construction, with the tables that keep its constants, texts and sites free of repeats.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>

#include "compile/code/node.hpp"

namespace cbp::compile {

using program::Site;
using program::Word;

class Pools {
public:
    Pools() { text(""); }

    program::Program program;

    // A block that is still a tree, so that its callers can inline it and passes can rewrite it.
    struct Draft {
        Code code;
        Id registers = 0;
    };
    std::map<Id, Draft> drafts;  // by block

    void assemble_drafts(bool fuses) {
        for (auto& [block, draft] : drafts) {
            if (fuses) fuse(draft.code, count_uses(draft.code, draft.registers), *this);
            assemble(std::move(draft.code), draft.registers, program.blocks[block]);
        }
        drafts.clear();
    }

    Operand word(Word bits) {
        const auto [found, is_new] = constants_.try_emplace(bits, static_cast<Id>(program.constants.size()));
        if (is_new) program.constants.push_back(bits);
        return {Operand::Place::constant, 0, found->second};
    }
    Operand number(double value) { return word(program::to_word(value + 0.0)); }

    Id text(const std::string& words) {
        const auto [found, is_new] = texts_.try_emplace(words, static_cast<Id>(program.texts.size()));
        if (is_new) program.texts.push_back(words);
        return found->second;
    }

    Id site(Site site) {
        program.sites.push_back(std::move(site));
        return static_cast<Id>(program.sites.size() - 1);
    }
    Id fault(Span span, const std::string& message, Site::Kind kind = Site::Kind::fault) {
        const auto [found, is_new] = faults_.try_emplace({span, text(message), kind});
        if (is_new) found->second = site({.kind = kind, .span = span, .text = text(message)});
        return found->second;
    }

    Id add_column(Id table, program::Width width = program::Width::word) {
        std::vector<program::Width>& columns = program.shapes[table].columns;
        columns.push_back(width);
        return static_cast<Id>(columns.size() - 1);
    }

    // A column that is part of the logical state, under this name.
    Id add_slot(Id table, std::string name, program::Type type, program::Guard guard = {},
                program::Slot::Role role = program::Slot::Role::internal) {
        const Id column = add_column(table);
        program.shapes[table].slots.push_back({std::move(name), type, guard, {Operand::column(column)}, role});
        return column;
    }
    Id add_small_slot(Id table, std::string name, program::Guard guard = {}) {
        const Id column = add_slot(table, std::move(name), program::Kind::number, guard);
        program.shapes[table].columns[column] = program::Width::small;
        return column;
    }

private:
    std::unordered_map<Word, Id> constants_;
    std::unordered_map<std::string, Id> texts_;
    std::map<std::tuple<Span, Id, Site::Kind>, Id> faults_;
};

}  // namespace cbp::compile
