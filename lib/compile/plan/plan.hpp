// What the compiler knows of a shape: where its vars, components and machines are.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compile/code/pools.hpp"
#include "model/scenario.hpp"

namespace cbp::compile {

using program::Guard;
using program::Kind;
using program::Type;

// A var, a field, or a `world` variable.
struct Variable {
    Type type;
    Id per = no_id;              // the table, if it has a value for each row
    std::vector<Operand> words;  // row by row
    Id named = no_id;            // the Name that it always refers to, if it is an entity
    bool read_only = false;
};
using Variables = std::map<std::string, Variable, std::less<>>;

struct PartPlan {
    const model::Component* type = nullptr;
    std::string id;
    Span span;
    Id index = 0;                                   // in its shape
    const model::Attachment* attachment = nullptr;  // null if it is implied, or can only be added
    Guard present;
    bool starts_present = false;
    bool spare = false;  // only the outside can add it
    Variables fields;
    Id mailbox = no_id;

    const std::string& name() const { return id.empty() ? type->name.text : id; }
    bool is(model::Builtin builtin) const { return type->builtin == builtin; }
    bool answers_to(std::string_view word) const { return word == id || word == type->name.text; }
    Operand word(std::string_view field) const { return fields.find(field)->second.words[0]; }
    program::VecOperand vec(std::string_view field) const {
        const std::vector<Operand>& words = fields.find(field)->second.words;
        return {words[0], words[1], words[2]};
    }
};

struct MachinePlan {
    struct State {
        Guard active;
        std::vector<Id> timers;  // columns, for its interrupts and then its transitions
        Id entered_at = no_id;   // if its code reads `state_time`
        Id previous = no_id;     // small, if it has a `to: previous`
        std::vector<Id> children_with_previous;
        std::map<Id, Id> memory;  // of a history state: for each column that it restores, the one that remembers it
    };
    const model::Machine* machine = nullptr;
    Id id = 0;
    Operand now;  // the clock of its timers
    std::vector<State> states;
    std::vector<Id> small_columns;
    std::map<std::string, Id, std::less<>> by_name;
};

// The variables and machines that some code has as its own: an entity's, or a scene's.
struct Owner {
    Variables vars;
    std::vector<MachinePlan> machines;
};

struct Plan : Owner {
    Id table = 0;
    std::string name;  // for messages
    const model::Blueprint* blueprint = nullptr;
    std::vector<const model::Blueprint*> users;  // these differ only in their initial values
    std::vector<PartPlan> parts;
    std::vector<const model::Dialogue*> dialogues;
    std::vector<const model::Dialogue*> spare_dialogues;  // which only the outside can give it
    bool made = false;                                    // otherwise it is only there to be checked
    bool lenient = false;  // its code is meant for shapes that the scenario does not have

    bool can_speak(const model::Dialogue* dialogue) const {
        return std::ranges::count(dialogues, dialogue) + std::ranges::count(spare_dialogues, dialogue) != 0;
    }
    std::vector<const PartPlan*> parts_named(std::string_view word) const {
        std::vector<const PartPlan*> found;
        for (const PartPlan& part : parts) {
            if (part.answers_to(word)) found.push_back(&part);
        }
        return found;
    }
    const PartPlan* first_part(model::Builtin builtin) const {
        const auto found = std::ranges::find_if(parts, [&](const PartPlan& part) { return part.is(builtin); });
        return found == parts.end() ? nullptr : &*found;
    }
};

struct ScenePlan : Owner {
    Id id = 0;
    Operand clock;  // the ticks in which it was updated
};

// An `entities:` item.
struct Declaration {
    const model::Entity* entity = nullptr;
    Id scene = no_id;
    std::size_t count = 1;
    Id table = 0;
    Id maker = no_id;
};

// What code means by the name of a declared entity or group. Several scenes may each declare it.
struct Name {
    std::string text;
    std::vector<Id> declarations;
    std::map<std::size_t, Id> bindings;  // the world's column for each number that code uses, from 0
};

}  // namespace cbp::compile
