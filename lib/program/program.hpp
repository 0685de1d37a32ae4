// A compiled scenario. It is immutable, so any number of runs and threads can share it.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "program/code.hpp"
#include "program/layout.hpp"
#include "program/scenery.hpp"
#include "space/grid.hpp"

namespace cbp::program {

struct Enumeration {
    std::string name;
    std::vector<std::string> rows;
};

struct Machine {
    struct State {
        std::string name;
        bool leaf = false;
    };
    std::string name;
    std::vector<State> states;
};

struct Command {
    std::string name;
    std::vector<Type> arguments;
    std::size_t width = 0;  // of the arguments, in words
    Id site = no_id;        // of its trace event
};

// The tables whose entities a selector looks at.
struct EntityKind {
    std::string name;
    std::vector<Id> tables;
};

struct MailboxLayout {
    Id table = 0;
    Id part = no_id;                // none for the entity's own queue
    std::vector<Command> commands;  // of the part
};

// A column that a step both writes and reads through an entity. The reads go to a copy made as the step begins.
struct Shadow {
    Id table = 0;
    Id column = 0;
    Id copy = 0;
    bool kept = false;  // it is one of its shape's `kept_shadows`
};

// Code that all entities run at the same time.
struct Step {
    struct Entry {
        Id table = 0;
        Id block = no_id;
        Id mailbox = no_id;     // drained first
        bool in_order = false;  // its table calls the host's functions in this step, so its rows run one at a time
    };
    enum class Native : std::uint8_t { none, colliders, dialogue };

    std::vector<Entry> entries;
    std::vector<Shadow> shadows;
    Native native = Native::none;  // the engine's own part, which follows the entries
};

// An entity's assignment to a `world` variable, which waits for the end of the step.
struct WorldWrite {
    Id name = 0;              // text
    std::vector<Id> columns;  // of the word that it writes: one, or one for each row of a `per` variable
    Op op = Op::move;
    bool also_reads = false;
    bool constant = false;
    bool may_race = false;  // some writer of this variable also reads it
};

// The columns of the world table that the engine itself uses. Those marked small hold a scene's number plus one.
struct WorldColumns {
    Id tick, played;  // one column, if they cannot differ; small, if the program has short clocks
    Id paused, playing, was_paused, quitting;
    Id next_serial;
    Id scene, overlay, shown, wanted_scene, wanted_overlay;  // small
    Id input_step, input_due, input_deadline, input_talk, input_choice;
    Id narrow_played = no_id;
};
constexpr std::uint16_t close_overlay = 0xffff;

// Entities that tick 0 makes.
struct Declared {
    Id maker = 0;
    std::vector<Word> given;
};

struct Key {
    std::string name;
    Id held = 0;  // world columns
    Id pressed = 0;
    Id release_at = 0;
};

struct Scene {
    std::string name;
    Span span;
    std::vector<Id> makers;
    Id times_started = 0;  // world column
    Id values = no_id;     // blocks
    Id init = no_id;
    Id exit = no_id;
};

struct InputStep {
    Span span;
    Id check = 0;           // what fails if it is late or never runs
    Id schedule = no_id;    // answers the ticks of `at`, `wait` and `by`
    Id when = no_id;        // answers if it holds
    bool has_when = false;  // one that can never hold has no block
    Id before = no_id;      // its `check`; answers the ticks of `for`, if it has one
    std::vector<Id> releases, holds, presses;
    Id body = no_id;
    Id talk = no_id;  // answers the speaker
    std::string choose;
    std::string actor;             // of `as`, who then runs one of these in place of the body
    std::vector<Id> actor_bodies;  // for each table that it may be in
};

// Something that can fail a run: an expectation, or a step of the input script.
struct Check {
    Span span;
    std::string text;
};

// An expectation or a metric that reads the trace.
struct TraceCheck {
    enum class Kind : std::uint8_t { sequence, count, golden, metric };

    Kind kind = Kind::count;
    Id id = 0;  // the check, or the metric
    std::vector<std::string> patterns;
    double min = 0;
    double max = 0;
    std::string golden;
};

struct Metric {
    std::string name;
    Type type;
};

// Something that coverage counts.
struct Probe {
    enum class Kind : std::uint8_t { state, transition, reaction, branch, node, reply, line };

    Kind kind = Kind::state;
    Span span;
    std::string name;
};

struct Program {
    std::string name;
    double rate = 0;
    std::uint64_t seed = 0;
    std::uint64_t duration = 0;  // in ticks
    bool traces = false;

    std::vector<Word> constants;
    std::vector<std::string> texts;  // the first is empty
    std::vector<Block> blocks;
    std::vector<Site> sites;
    std::vector<Query> queries;
    std::vector<Field> fields;
    Id neighbourhoods = 0;

    std::vector<Shape> shapes;
    std::vector<EntityKind> kinds;
    std::vector<std::vector<bool>> filters;  // a Collider's `with`, by table
    std::vector<Enumeration> enumerations;
    std::vector<Machine> machines;
    std::vector<Command> commands;
    std::vector<MailboxLayout> mailboxes;
    std::vector<space::Grid> grids;
    std::vector<Maker> makers;
    std::vector<Change> changes;
    std::vector<WorldWrite> world_writes;
    std::vector<ColliderPart> colliders;
    Scenery scenery;

    WorldColumns world{};
    std::vector<Id> varying_params;  // world columns, in the order that the compiler was given their names
    std::vector<Declared> declared;
    std::vector<Key> keys;
    std::vector<Scene> scenes;
    std::vector<InputStep> input;
    std::vector<Check> checks;
    std::vector<TraceCheck> trace_checks;
    std::vector<Metric> metrics;
    std::vector<Probe> probes;
    Id talk_start = no_id;  // commands, if anything handles them
    Id talk_end = no_id;
    std::array<Id, 5> talk_states{};  // texts, by TalkState
    std::vector<Id> talker_tables;
    Id talker_kind = no_id;
    Id space_key = no_id;
    Id up_key = no_id;
    Id down_key = no_id;

    // The world's blocks.
    Id setup = no_id;
    Id world_values = no_id;  // they may name entities, so this runs once those are named
    bool world_values_read_others = false;
    Id scene_keys = no_id;
    Id scene_update = no_id;
    Id scene_render = no_id;
    Id check = no_id;
    Id conclude = no_id;  // `finally`, then an answer with every metric: whether it has a value, and the value

    Step init, start, controllers, handle, update;
    std::vector<Step> components;

    bool can_pause = false;
    bool can_switch_scenes = false;
    bool can_delay = false;
    bool can_destroy = false;
    // Every run has the same entities from start to end, and nothing can tell whether they were made anew.
    bool has_fixed_cast = false;
    // No entity can affect another or the world, and nothing watches them, so each batch may run many ticks in a row.
    bool rows_are_independent = false;

    double number(Operand constant) const { return to_number(constants[constant.index]); }
};

// A listing of one block, for tests and for people who work on the compiler.
std::string print(const Program& program, const Block& block);

}  // namespace cbp::program
