// A scenario as data: includes merged, a test applied, prefabs folded into their users, and everything parsed.
// Its structure is checked, as are the names of prefabs, machines, states and nodes in YAML keys and values. Names
// within expressions and statements depend on who runs them, so the compiler resolves those.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/dialogue.hpp"
#include "model/entity.hpp"
#include "model/machine.hpp"
#include "model/script.hpp"

namespace cbp::model {

inline constexpr double default_rate = 60;

struct Param {
    Name name;
    ExprPtr value;     // after the includer's, the test's and the command line's overrides
    ExprPtr declared;  // as first declared; an override must keep its type
    ExprPtr min, max, step;
    std::vector<ExprPtr> choices;
    std::vector<ExprPtr> vary;
};

struct Command {
    Name name;
    std::vector<Argument> arguments;
};

struct Table {
    struct Row {
        Name name;
        std::vector<ExprPtr> cells;  // one for each of `columns`, overrides applied
    };
    Name name;
    std::vector<Name> columns;
    std::vector<Row> rows;  // at least one
};

// An item of `define`, `actions` or `host`.
struct Function {
    Name name;
    std::vector<Argument> arguments;
    ExprPtr value;  // null for an action
    Block body;
    bool host = false;
};

struct Grid {
    struct Placement {
        int prefab = 0;  // in Scenario::prefabs
        int x = 0;
        int z = 0;
        Span span;
    };
    Name name;
    std::vector<std::u32string> rows;  // at least one, all of one length
    std::u32string solid;
    bool wrap_x = false;
    bool wrap_z = false;
    std::vector<Placement> placements;  // row by row
};

struct Scene {
    struct Key {
        Name key;
        Block body;
    };
    Name name;
    std::vector<Variable> vars;
    std::vector<Entity> entities;
    std::vector<int> machines;  // in Scenario::machines; none has an `on`
    Block init, update, render, exit;
    std::vector<Key> keys;
};

struct Scenario {
    std::string name;
    std::string description;
    Span span;                            // the start of the main file
    ExprPtr rate, seed, duration, until;  // null for the default

    std::vector<Param> params;
    std::vector<Variable> world;
    std::vector<Command> commands;
    std::vector<Table> tables;
    std::vector<Function> functions;
    std::vector<Grid> grids;
    std::vector<Component> components;  // the scenario's own in written order, then the built-in ones that it names
    std::vector<Machine> machines;
    std::vector<Dialogue> dialogues;
    std::vector<Prefab> prefabs;
    std::vector<Entity> entities;
    std::vector<Scene> scenes;

    std::vector<InputStep> input;
    std::vector<Expectation> expectations;
    std::vector<Metric> metrics;
    std::vector<Watch> watches;
    std::vector<Goal> goals;
    Explore explore;

    std::vector<std::string> sent_by_tests;  // commands; known only to the build without a test, for `lint`
};

}  // namespace cbp::model
