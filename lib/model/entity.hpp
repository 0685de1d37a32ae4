// Components, prefabs and entities.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "syntax/ast.hpp"

namespace cbp::model {

using syntax::Block;
using syntax::ExprPtr;
using syntax::Name;

// `type` is one of the five types or a table.
struct Argument {
    Name name;
    Name type;
};

struct Variable {
    Name name;
    ExprPtr value;
    // For `{per: TABLE, value: V, ROW: V}`: one value for each row, in the table's order, and `value` is the first.
    Name per;
    std::vector<ExprPtr> row_values;
};

enum class Builtin {
    none,
    transform,
    movement,
    collider,
    animation,
    dialogue_controller,
    controller,
    speaker,
    mesh_filter,
    camera,
    mesh_renderer
};

struct Component {
    struct Command {
        Name name;
        std::vector<Argument> arguments;
        Block body;
    };
    Name name;
    Builtin builtin = Builtin::none;
    std::vector<Variable> fields;
    std::vector<Command> commands;
    Block update;
};

// A key and the `send` statement, without `to`, that a Controller runs for it.
struct KeyBinding {
    Name key;
    syntax::Statement send;
};

// One component of an entity, with the values that differ from the type's.
struct Attachment {
    int type = 0;  // in Scenario::components
    Name id;
    Span span;
    std::vector<Variable> values;  // bare words of text fields are `text` or `format` expressions; `at:` is here

    std::optional<std::vector<Name>> with;         // Collider
    Name touch, leave;                             // Collider
    std::vector<Variable> clips;                   // Animation
    std::vector<KeyBinding> press, hold, release;  // Controller
};

struct Reaction {
    Span span;
    std::vector<Name> on;
    ExprPtr when;
    Block pushes;  // `push` statements
    Block body;
};

// What an entity is made of. Parts inherited from a prefab are shared with it, so equal pointers mean equal code.
struct Blueprint {
    Name prefab;              // the one named by `prefab:`; for a prefab, itself
    std::vector<Name> kinds;  // that prefab, those that it extends, and all tags; no repeats
    std::vector<Variable> vars;
    std::vector<Attachment> components;              // with an implied Transform added
    std::vector<int> machines;                       // in Scenario::machines; no repeats
    std::vector<std::shared_ptr<const Block>> init;  // the base prefab's first
    std::vector<std::shared_ptr<const Reaction>> reactions;
};

struct Prefab {
    Name name;
    Blueprint blueprint;
};

struct Entity {
    Name name;
    ExprPtr count;  // null for a plain name
    Blueprint blueprint;
};

}  // namespace cbp::model
