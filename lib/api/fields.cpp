#include "api/fields.hpp"

#include <fmt/format.h>

#include "compile/plan/types.hpp"

namespace cbp::api {
namespace {

// One for each row of a `per` variable. Their names are still only what follows the variable's.
std::vector<Field> rows_of(const program::Program& program, const compile::Variable& variable, program::Guard guard) {
    const unsigned width = variable.type.width();
    std::vector<Field> rows;
    for (std::size_t row = 0; row < variable.words.size() / width; ++row) {
        Field& field = rows.emplace_back(Field{.type = variable.type, .guard = guard, .read_only = variable.read_only});
        for (unsigned part = 0; part < width; ++part) field.columns[part] = variable.words[row * width + part].index;
        if (variable.per == no_id) break;
        const program::Enumeration& table = program.enumerations[variable.per];
        field.name = "[" + table.rows[row] + "]";
        field.code = "[" + table.name + "." + table.rows[row] + "]";
    }
    return rows;
}

}  // namespace

Fields::Fields(const compile::Compilation& opened, Id table) {
    const bool is_world = table == program::world_table;
    const auto add_variable = [&](const compile::Variable& variable, program::Guard guard,
                                  const std::vector<std::string>& spellings, bool names_dialogue) {
        for (Field& field : rows_of(opened.program, variable, guard)) {
            std::vector<std::string> names = spellings;
            for (std::string& name : names) name += field.name;
            field.name = names.front();
            field.code = (is_world ? "world." : "") + spellings.front() + field.code;
            field.names_dialogue = names_dialogue;
            add(field, names);
        }
    };
    const compile::Plan& plan = opened.plans[table];
    for (const auto& [name, variable] : is_world ? opened.world : plan.vars) add_variable(variable, {}, {name}, false);
    for (const compile::PartPlan& part : plan.parts) {
        const std::string& type = part.type->name.text;
        for (const auto& [name, variable] : part.fields) {
            if (name.starts_with('_')) continue;
            std::vector<std::string> spellings{fmt::format("{}.{}", part.name(), name)};
            if (!part.id.empty()) spellings.push_back(fmt::format("{}.{}", type, name));
            if (compile::component_of_shorthand(name) == type && !plan.vars.contains(name)) spellings.push_back(name);
            add_variable(variable, part.present, spellings, part.is(model::Builtin::speaker) && name == "dialogue");
        }
    }
}

void Fields::add(const Field& field, const std::vector<std::string>& names) {
    const auto add_one = [&](Field one, const std::string& suffix) {
        for (const std::string& name : names) by_name_[name + suffix].push_back(static_cast<Id>(all_.size()));
        all_.push_back(std::move(one));
    };
    add_one(field, "");
    for (unsigned axis = 0; field.type.kind == program::Kind::vec && axis < 3; ++axis) {
        const std::string suffix{'.', "xyz"[axis]};
        add_one({field.name + suffix,
                 field.code + suffix,
                 program::Kind::number,
                 field.guard,
                 {field.columns[axis]},
                 field.read_only,
                 true},
                suffix);
    }
}

std::span<const Id> Fields::named(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? std::span<const Id>() : found->second;
}

const Field* Fields::find(std::string_view name, const store::Table& table, Id row) const {
    for (const Id place : named(name)) {
        if (table.holds(all_[place].guard, row)) return &all_[place];
    }
    return nullptr;
}

std::vector<std::string> Fields::names() const { return compile::keys_of(by_name_); }

Value read(const store::State& state, const Field& field, store::Handle entity) {
    Words words{};
    for (unsigned part = 0; part < field.type.width(); ++part)
        words[part] = state.get(entity, program::Operand::column(field.columns[part]));
    return to_value(state, field.type, words.data());
}

void write(store::State& state, const Field& field, store::Handle entity, const Words& words) {
    for (unsigned part = 0; part < field.type.width(); ++part)
        state.set(entity, program::Operand::column(field.columns[part]), words[part]);
}

}  // namespace cbp::api
