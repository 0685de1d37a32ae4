// What can influence what in a program, as a graph. A node is a value, a column, or the fact that some code runs.
#pragma once

#include <map>
#include <vector>

#include "explore/game.hpp"

namespace cbp::explore {

struct Flow {
    struct Node {
        enum class Kind : std::uint8_t {
            opaque,     // depends on its inputs in some way
            constant,   //
            join,       // is one of its operands: a column, a variable or a `select`
            operation,  // is `op` of its operands
            clock,      // counts ticks
        };

        Kind kind = Kind::opaque;
        program::Op op = program::Op::move;
        bool starts_at_zero = false;  // a column that can be read before any code assigns it
        double constant = 0;
        std::vector<Id> operands;    // the values that it is made from
        std::vector<Id> conditions;  // whatever else decides it
    };

    struct Column {
        Id node = 0;
        Id talker = no_id;         // the node of the DialogueController that keeps it
        bool is_deadline = false;  // that controller's
        bool used_each_tick = false;
        bool written_each_tick = false;
        bool written_in_talk = false;
    };

    // Arithmetic whose result may not be finite, depending on what it is given.
    struct Hazard {
        Id result = 0;
        Id reached = 0;
    };

    // Probes in `wanted` count as something to be observed.
    Flow(const Game& game, const std::vector<bool>& wanted);

    std::vector<Node> nodes;
    std::vector<std::vector<Column>> columns;  // by table
    std::vector<Id> commands;                  // that one is queued, and with what
    std::vector<Id> mailboxes;                 // likewise, for a component's
    std::vector<Id> pushed_talkers;            // those that code can make talk
    Id numbering = 0;                          // the numbers in entities' names

    std::vector<Id> observed;  // the moves on offer, the checks, the goal, and every error
    std::vector<Hazard> hazards;
    // If any of `timed` matters, so does how long each talk takes, which depends on `pace`.
    std::vector<Id> timed;
    std::vector<Id> pace;

    Id add(Node node);
    Id opaque(std::vector<Id> conditions = {}) { return add({.conditions = std::move(conditions)}); }
    Id constant(Word word) { return add({.kind = Node::Kind::constant, .constant = program::to_number(word)}); }
    void depend(Id node, Id condition) { nodes[node].conditions.push_back(condition); }
};

// Adds compiled code to a Flow.
class CodeReader {
public:
    // Code runs in every tick, as part of a talk, or upon something that is never idle, such as a spawn or a move.
    enum class When : std::uint8_t { each_tick, in_talk, seldom };

    struct Block {
        Id runs = 0;
        Id answers = 0;  // what it answers, supposing that it runs
    };
    struct Push {
        Id mailbox = 0;
        Id reached = 0;
        Id first_argument = no_id;
    };

    CodeReader(Flow& flow, const program::Program& program, const std::vector<bool>& wanted)
        : flow_(flow), program_(program), wanted_(wanted) {}

    // Each block is read once for each When. No block has no effect, and no answer.
    Block read(Id block, When when);
    // A word of what a block is given.
    Id argument(Id block, Id word);
    const std::vector<Push>& pushes() const { return pushes_; }

private:
    class Walk;

    Flow& flow_;
    const program::Program& program_;
    const std::vector<bool>& wanted_;
    std::map<std::pair<Id, When>, Block> blocks_;
    std::map<std::pair<Id, Id>, Id> arguments_;
    std::vector<Push> pushes_;
};

}  // namespace cbp::explore
