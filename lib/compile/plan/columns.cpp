// Gives one shape's vars and components their columns.
#include <fmt/format.h>

#include "compile/lower/constants.hpp"
#include "compile/plan/initial_values.hpp"
#include "compile/plan/planner.hpp"

namespace cbp::compile {
namespace {

using model::Builtin;
using program::Slot;

// In all, of the dialogues that an open program has ready for entities that the scenario never gives them.
constexpr std::size_t spare_dialogue_nodes = 2'000;

bool is_hidden(const std::string& name) { return name.starts_with('_'); }

// The engine writes these.
bool is_engine_field(const model::Component& type, const std::string& name) {
    static const Names of_talks{"state", "node", "talking", "focus", "selected"};
    if (type.builtin == Builtin::dialogue_controller) return of_talks.contains(name) || is_hidden(name);
    return type.builtin == Builtin::mesh_renderer && name == "on_screen";
}

class Layout {
public:
    Layout(Compilation& compilation, InitialTypes& types, Plan& plan)
        : compilation_(compilation),
          types_(types),
          plan_(plan),
          blueprint_(*plan.blueprint),
          walker_(compilation.functions) {}

    void run(bool needs_transform) {
        find_parts(needs_transform);
        program::Shape& shape = compilation_.program.shapes[plan_.table];
        shape.random = compilation_.add_slot(plan_.table, "(random)", Kind::bits);
        if (destroys_) shape.halted = compilation_.add_small_slot(plan_.table, "(halted)");
        shape.mailbox = static_cast<Id>(compilation_.program.mailboxes.size());
        compilation_.program.mailboxes.push_back({plan_.table});

        for (std::size_t var = 0; var < blueprint_.vars.size(); ++var) lay_out_var(var);
        for (PartPlan& part : plan_.parts) lay_out_part(part);
        for (const int machine : blueprint_.machines) {
            plan_.machines.push_back(lay_out_machine(compilation_, plan_.table, machine, "",
                                                     Compilation::world_column(compilation_.program.world.played)));
        }
    }

private:
    void note(const Statement& statement) {
        if (statement.kind == Statement::Kind::add) additions_.push_back(&statement);
        if (statement.kind == Statement::Kind::remove && !adding_spares_) removed_.insert(statement.name.text);
        if (statement.kind == Statement::Kind::destroy) destroys_ = true;
        if (statement.kind == Statement::Kind::assign && statement.target->name.text == "dialogue") {
            speak(dialogue_named_by(*statement.value),
                  statement.target->parts.size() == 1 && statement.target->parts[0]->kind == Expr::Kind::name);
        }
    }

    void speak(const std::string& name, bool own = true) {
        const auto* dialogue = find_in(compilation_.dialogues, name);
        if (own && !adding_spares_ && dialogue != nullptr && !plan_.can_speak(*dialogue))
            plan_.dialogues.push_back(*dialogue);
    }

    void add_part(const model::Component& type, const std::string& id, Span span, const model::Attachment* attachment) {
        plan_.parts.push_back({&type, id, span, static_cast<Id>(plan_.parts.size()), attachment});
        plan_.parts.back().spare = adding_spares_;
        walker_.walk(type.update);
        for (const model::Component::Command& command : type.commands) walker_.walk(command.body);
    }

    void add_part_for(const Statement& add) {
        const auto* found = find_in(compilation_.components, add.name.text);
        if (found == nullptr) return;
        const model::Component& type = **found;
        const std::string id = attachment_of(compilation_, type, add).id.text;
        for (const syntax::Setting& setting : add.settings) {
            if (setting.field.text == "dialogue") speak(dialogue_named_by(*setting.value));
        }
        add_absent_part(type, id, add.span);
    }

    void add_absent_part(const model::Component& type, const std::string& id, Span span) {
        if (adding_spares_ && !compilation_.allows_extra({&blueprint_, &type})) return;
        if (plan_.parts_named(id.empty() ? type.name.text : id).empty()) add_part(type, id, span, nullptr);
        if (needs_place(type)) imply_transform(span);
    }

    void imply_transform(Span span) {
        if (plan_.first_part(Builtin::transform) != nullptr) return;
        if (!adding_spares_) implied_ = static_cast<Id>(plan_.parts.size());
        add_part(*compilation_.components.at("Transform"), "", span, nullptr);
    }

    // Another's code may hand this shape a dialogue: by an entity's or a prefab's name, or through any variable.
    bool may_be_meant_by(const std::string& word) const {
        if (const Id* name = find_in(compilation_.name_ids, word.substr(0, word.find('#')))) {
            const auto is_here = [&](Id declaration) {
                return compilation_.declarations[declaration].table == plan_.table;
            };
            if (std::ranges::any_of(compilation_.names[*name].declarations, is_here)) return true;
            if (!compilation_.prefabs.contains(word)) return false;
        }
        if (compilation_.prefabs.contains(word)) return compilation_.is_of_kind(plan_, word);
        return word != "Speaker" && word != "self";
    }

    // Parts and dialogues bring code of their own, which may bring more.
    void find_parts(bool needs_transform) {
        walker_.on_statement = [&](const Statement& statement) { note(statement); };
        for (const model::Attachment& attachment : blueprint_.components) {
            const model::Component& type = compilation_.scenario.components[attachment.type];
            add_part(type, attachment.id.text, attachment.span, &attachment);
            const model::Variable* dialogue = find_variable(attachment.values, "dialogue");
            if (type.builtin == Builtin::speaker && dialogue != nullptr) speak(dialogue_named_by(*dialogue->value));
        }
        if (needs_transform) imply_transform(blueprint_.prefab.span);
        walker_.walk(blueprint_);
        for (const int machine : blueprint_.machines) walker_.walk(compilation_.scenario.machines[machine].states);

        std::size_t added = 0;
        std::size_t spoken = 0;
        do {
            while (added < additions_.size()) add_part_for(*additions_[added++]);
            for (const auto& [owner, dialogue] : compilation_.survey.handed_dialogues) {
                if (plan_.first_part(Builtin::speaker) != nullptr) speak(dialogue, may_be_meant_by(owner));
            }
            while (spoken < plan_.dialogues.size()) walker_.walk(*plan_.dialogues[spoken++]);
        } while (added < additions_.size());
        if (!plan_.made || !compilation_.options.open) return;

        adding_spares_ = true;
        // A talker looks for speakers by their distance, so whatever may become one must be sure to be somewhere.
        const PartPlan* transform = plan_.first_part(Builtin::transform);
        const bool is_placed = transform != nullptr && starts_present(*transform) && !is_removed(*transform);
        for (const model::Component& type : compilation_.scenario.components) {
            if (type.builtin != Builtin::speaker || is_placed) add_absent_part(type, "", type.name.span);
        }
        if (plan_.first_part(Builtin::speaker) != nullptr) add_spare_dialogues();
        while (added < additions_.size()) {
            const Statement& add = *additions_[added++];
            if (add.name.text != "Speaker" || is_placed) add_part_for(add);
        }
    }

    // Each is compiled again for each shape, so only so many are. How many must not depend on the passes.
    void add_spare_dialogues() {
        std::size_t room =
            spare_dialogue_nodes / (compilation_.declarations.size() + compilation_.scenario.prefabs.size());
        for (const model::Dialogue& dialogue : compilation_.scenario.dialogues) {
            const std::size_t size = std::max(dialogue.nodes.size(), dialogue.steps.size());
            if (size > room) continue;
            room -= size;
            if (plan_.can_speak(&dialogue) || !compilation_.allows_extra({&blueprint_, &dialogue})) continue;
            plan_.spare_dialogues.push_back(&dialogue);
            walker_.walk(dialogue);
        }
    }

    bool starts_present(const PartPlan& part) const { return part.attachment != nullptr || part.index == implied_; }
    bool is_removed(const PartPlan& part) const {
        return removed_.contains(part.id) || removed_.contains(part.type->name.text);
    }

    // What nothing assigns, and every user of the shape starts with the same value, needs no column.
    std::optional<Variable> as_constant(const std::string& name, Type type,
                                        const std::vector<model::Variable>& initial) {
        if (!compilation_.options.passes.constant_fields || compilation_.survey.assigned.contains(name))
            return std::nullopt;
        std::optional<Value> common;
        const Expr* last = nullptr;
        for (const model::Variable& one : initial) {
            if (one.per) return std::nullopt;
            if (std::exchange(last, one.value.get()) == one.value.get()) continue;
            const std::optional<Value> value = unchanging_value(compilation_, *one.value);
            if (!value || value->type != type || (common && common->words != value->words)) return std::nullopt;
            common = value;
        }
        if (!common) return std::nullopt;
        return Variable{type, no_id, {common->all().begin(), common->all().end()}, common->named};
    }

    Variable lay_out(const std::string& slot, const model::Variable& declared, Type type, Guard guard,
                     const std::vector<model::Variable>& initial) {
        const std::optional<Variable> constant = as_constant(declared.name.text, type, initial);
        if (!constant) return lay_out_variable(compilation_, plan_.table, slot, declared, type, guard);
        const Slot::Role role = is_hidden(declared.name.text) ? Slot::Role::internal : Slot::Role::data;
        compilation_.program.shapes[plan_.table].slots.push_back({slot, type, guard, constant->words, role});
        return *constant;
    }

    void lay_out_var(std::size_t place) {
        const model::Variable& declared = blueprint_.vars[place];
        check_not_hiding(compilation_, declared.name, "var");
        std::vector<model::Variable> initial;
        initial.reserve(plan_.users.size());
        for (const model::Blueprint* user : plan_.users) initial.push_back(user->vars[place]);
        plan_.vars.emplace(declared.name.text,
                           lay_out(declared.name.text, declared, types_.of(declared, {&blueprint_.vars}), {}, initial));
        if (!plan_.lenient) compilation_.tables_with_var[declared.name.text].push_back(plan_.table);
    }

    void lay_out_fields(PartPlan& part) {
        std::vector<std::vector<model::Variable>> attached;
        if (part.present.always() && part.attachment != nullptr) {
            for (const model::Blueprint* user : plan_.users) {
                attached.push_back(attached_values(compilation_, *part.type, *attachment_in(*user, plan_, part)));
            }
        }
        for (const model::Variable& field : part.type->fields) {
            const std::string& name = field.name.text;
            if (part.is(Builtin::none)) check_not_hiding(compilation_, field.name, "field");
            std::vector<model::Variable> initial;
            bool changes = is_engine_field(*part.type, name);
            for (const std::vector<model::Variable>& values : attached) {
                const model::Variable* given = find_variable(values, name);
                initial.push_back(given != nullptr ? *given : field);
                changes |= is_read_late(*part.type, initial.back());
            }
            if (changes) initial.clear();
            Variable variable = lay_out(part.name() + "." + name, field,
                                        types_.of(field, {&blueprint_.vars, part.type}), part.present, initial);
            variable.read_only = is_engine_field(*part.type, name) || part.is(Builtin::mesh_filter);
            part.fields.emplace(name, std::move(variable));
        }
    }

    // A Controller remembers, for each of its keys, whether it last took it to be down.
    void lay_out_keys(PartPlan& part) {
        for (const auto* bindings : {&part.attachment->press, &part.attachment->hold, &part.attachment->release}) {
            for (const model::KeyBinding& binding : *bindings) {
                const model::Variable memory{{"_" + binding.key.text}};
                if (part.fields.contains(memory.name.text)) continue;
                part.fields[memory.name.text] =
                    lay_out_variable(compilation_, plan_.table, part.name() + "." + memory.name.text, memory,
                                     Kind::boolean, part.present);
            }
        }
    }

    void lay_out_part(PartPlan& part) {
        program::Program& program = compilation_.program;
        const std::string presence = part.name() + " (present)";
        part.starts_present = starts_present(part);
        // Nearly everything reads a Transform, and is much quicker if it is sure to be there.
        const bool removable_outside = compilation_.options.open && !part.is(Builtin::transform);
        if (part.starts_present && !removable_outside && !is_removed(part)) {
            program.shapes[plan_.table].slots.push_back({presence, Kind::number, {}, {compilation_.number(1)}});
        } else {
            part.present = {compilation_.add_small_slot(plan_.table, presence), 1, 2};
        }
        lay_out_fields(part);
        if (part.is(Builtin::controller) && part.attachment != nullptr) lay_out_keys(part);

        const auto is_pushed = [&](const model::Component::Command& command) {
            return compilation_.survey.pushed.contains(command.name.text);
        };
        if (std::ranges::any_of(part.type->commands, is_pushed)) {
            part.mailbox = static_cast<Id>(program.mailboxes.size());
            program::MailboxLayout& mailbox =
                program.mailboxes.emplace_back(program::MailboxLayout{plan_.table, part.index});
            for (const model::Component::Command& command : part.type->commands) {
                program::Command& layout = mailbox.commands.emplace_back(program::Command{command.name.text});
                for (const model::Argument& argument : command.arguments)
                    layout.arguments.push_back(compilation_.type_named(argument.type));
            }
        }
        program.shapes[plan_.table].parts.push_back(
            {.name = part.name(), .present = part.present, .mailbox = part.mailbox});
        for (const std::string& word : {part.type->name.text, part.id}) {
            std::vector<Id>& tables = compilation_.tables_with_part[word];
            if (!word.empty() && (tables.empty() || tables.back() != plan_.table)) tables.push_back(plan_.table);
        }
    }

    Compilation& compilation_;
    InitialTypes& types_;
    Plan& plan_;
    const model::Blueprint& blueprint_;
    Walker walker_;
    std::vector<const Statement*> additions_;
    Names removed_;
    bool destroys_ = false;
    bool adding_spares_ = false;
    Id implied_ = no_id;
};

}  // namespace

void lay_out(Compilation& compilation, InitialTypes& types, Plan& plan, bool needs_transform) {
    Layout(compilation, types, plan).run(needs_transform);
}

Variable lay_out_variable(Compilation& compilation, Id table, const std::string& slot, const model::Variable& declared,
                          Type type, Guard guard) {
    Variable variable{type};
    const Slot::Role role = is_hidden(declared.name.text) ? Slot::Role::internal : Slot::Role::data;
    const auto add = [&](std::string name) {
        std::vector<Operand> words;
        for (unsigned part = 0; part < type.width(); ++part)
            words.push_back(Operand::column(compilation.add_column(table)));
        variable.words.insert(variable.words.end(), words.begin(), words.end());
        compilation.program.shapes[table].slots.push_back({std::move(name), type, guard, std::move(words), role});
    };
    if (const Id* per = find_in(compilation.tables, declared.per.text)) {
        variable.per = *per;
        for (const model::Table::Row& row : compilation.scenario.tables[*per].rows)
            add(fmt::format("{}[{}]", slot, row.name.text));
    } else {
        add(slot);
    }
    compilation.count_work(declared.name.span, variable.words.size());
    return variable;
}

}  // namespace cbp::compile
