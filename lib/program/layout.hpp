// The shape of the data. Entities made of the same parts share a table; table 0 has a row for each world.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "program/dialogue.hpp"
#include "program/value.hpp"

namespace cbp::program {

constexpr Id world_table = 0;

enum class Width : std::uint8_t { word, small };

// One named piece of state, wherever the compiler put it. Snapshots and the hash are made of these.
struct Slot {
    std::string name;
    Type type;
    Guard guard;                 // it exists only where this holds
    std::vector<Operand> words;  // columns, or constants where nothing can change it
    enum class Role : std::uint8_t {
        data,      // a var or field that the scenario names
        internal,  // timers, streams and the like
        observer,  // what expectations and metrics remember: saved, but no part of the hash
    } role = Role::internal;
};

// Where the tables keep something that is read through an entity. A table's first place whose guard holds counts.
struct Field {
    struct Place {
        Id table = 0;
        Guard guard;
        std::vector<Operand> words;
    };
    std::string name;
    std::vector<Place> places;  // by table
};

using VecOperand = std::array<Operand, 3>;

// One component of a shape.
struct Part {
    std::string name;  // its id, or else its type's name
    Guard present;
    std::vector<Id> commands;  // a block for each of its type's commands
    Id mailbox = no_id;
};

struct ColliderPart {
    Id table = 0;
    Id part = 0;
    Id site = 0;
    Guard placed;  // it has its Transform
    VecOperand position, box;
    Operand radius, sensor;
    Operand with;          // in Program::filters, whose first admits everyone
    Operand touch, leave;  // in Program::commands, or -1 if nothing handles it
};

struct Handler {
    Id command = 0;
    Id block = no_id;
};

// A machine's states share one small column for each parallel region, which holds the innermost active state. As
// states are numbered parents first, a state is active where that number is within its range.
struct MachineLayout {
    Id machine = 0;
    std::vector<Guard> active;  // by state
    std::vector<Id> clocks;     // the columns of its timers, and of when states were entered
};

// A column that is worked out from another, and so is no part of the logical state.
struct Copy {
    Id column = 0;
    Id copy = 0;
};

struct Shape {
    std::string name;
    std::vector<Width> columns;
    std::vector<Slot> slots;
    // Each holds narrow() of its column, so that a test of every row reads a quarter of the memory.
    std::vector<Copy> narrow_copies;
    Id played = no_id;  // with several worlds, a narrow copy of the played ticks of each row's world
    // Shadows of columns that are seldom written. Only the rows that `touched` marks need copying again.
    std::vector<Copy> kept_shadows;
    Id touched = no_id;        // small
    bool one_a_world = false;  // its row numbers are world numbers
    Id lone_serial = 0;        // of the entity in each of those rows
    Id random = no_id;         // columns
    Id halted = no_id;         // small: it has run its own `destroy`
    std::vector<Id> kinds;
    std::vector<Part> parts;
    std::vector<MachineLayout> machines;
    std::vector<Handler> handlers;  // by command
    Id mailbox = no_id;
    std::vector<TalkerPart> talkers;
    std::vector<SpeakerPart> speakers;
    std::vector<Script> scripts;
};

// One way in which entities come to be: a declaration, or a `spawn` with a certain set of values.
struct Maker {
    std::string key;  // names it in a snapshot
    Span span;
    Id table = 0;
    Id base = 0;    // the text that its names start with
    Id prefab = 0;  // text
    std::size_t count = 1;
    bool numbered = false;
    Id counter = no_id;  // the world's column that numbers spawned names
    Id values = no_id;   // the block that gives the initial values
    std::vector<Type> given;
    bool reads_others = false;  // so its entities get their values one at a time
    // The world's columns that hold its entities for the code that names them, by number.
    std::vector<std::pair<std::size_t, Id>> bindings;
    std::size_t declared = 0;  // spawned names count on from here
};

// An `add` or a `remove`.
struct Change {
    std::string key;
    Id table = 0;
    Id label = 0;           // text
    std::vector<Id> parts;  // those that the name can mean, the one to add first
    Id values = no_id;
    std::vector<Type> given;
    bool reads_others = false;
    bool can_fault = false;
};

}  // namespace cbp::program
