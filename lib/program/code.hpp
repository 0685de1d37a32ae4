// Compiled code. A block runs for many rows of one table at once, one in each lane.
#pragma once

#include <string>
#include <vector>

#include "base/source.hpp"
#include "program/operations.hpp"
#include "program/value.hpp"

namespace cbp::program {

enum class Leaving : std::uint8_t { never, sometimes, always };

struct Instruction {
    Op op = Op::move;
    // Lanes that are not active keep what `out` held. So it is for every column, and for a register that several
    // branches assign.
    bool masked = false;
    bool touches = false;              // it writes a column with a kept shadow
    Leaving leaving = Leaving::never;  // of the lanes that run the body
    std::uint8_t sparseness = 0;       // the body's lanes are packed if fewer than one in this many are active
    std::uint16_t low = 0;
    std::uint16_t high = 0;
    Id id = no_id;
    Id site = no_id;
    Id end = 0;         // the instruction after the body
    Id narrow = no_id;  // the small column that holds a narrow copy of the column `out`
    Operand out, a, b, c;
    // With a body: the registers that it needs from outside, and those that it leaves for the code after it.
    std::vector<Operand> inputs, outputs;
    // Of a dispatch, whose id is the number of its arms: the place of the arm for each value in [low, high).
    std::vector<Id> arms;
};

// A dispatch with an `out` first lets that column drift: an arm's lanes add its `a`, if it has one, down to its
// `b` or up to its `c`. If the dispatch has a `b`, its one output then says where the column is at least that.

struct Block {
    std::string name;
    Id table = 0;
    bool creates = false;  // it gives new entities their values
    std::vector<Instruction> code;
    Id word_registers = 0;
    Id mask_registers = 0;
};

// The place in the source that an instruction stands for, and what it means when the instruction records an effect.
struct Site {
    enum class Kind : std::uint8_t {
        fault,        // (parts): stops the world with `text`, or with the parts if there is none
        read_fault,   // (entity): the field named `text` could not be read
        event,        // (perhaps a value): traces `text`, then the value
        log,          // (parts), after `text` if there is one, else after "log "
        say,          // (who, parts), under the id `text`
        microstep,    // of machine `id`; its `left` and `entered` follow
        left,         // the leaf state `id`
        entered,      // likewise
        command,      // (a CommandHeader, arguments): command `id` leaves the queue
        push,         // (arguments): command `detail` for mailbox `id`, which is traced as `text`
        send_own,     // (arguments) of command `id`; `detail` is the site of the fault if it loops
        send,         // (target, arguments)
        send_later,   // (target, played tick, arguments)
        spawn,        // (values) for maker `id`
        add,          // (values) for addition `id`
        remove,       // removal `id`
        destroy,      // (entity)
        world_write,  // (whether this run of code has written before, row, value): WorldWrite `id`
        scene,        // `id`
        open,         // `id`
        close,
        pause,
        resume,
        quit,
        finish,
        note,     // (value) of the expression `text`, which explains the failure or verdict that follows
        failure,  // (parts of the reason) of check `id`
        verdict,  // (whether it held) of the transition, reaction or reply `text`
        cover,    // the Probe `id` was reached
        host,     // (arguments) for the host's code `id`; of a component `text`, `detail` is its command plus one
        answer,   // (values) for whoever ran the block
    };

    Kind kind = Kind::fault;
    bool alone = false;       // in code that runs alone, and so sends as `none`
    bool on_request = false;  // recorded only while a tick is being explained
    Span span;
    Id text = 0;
    Id id = no_id;
    Id detail = 0;
    std::vector<Type> types;

    bool is_fault() const { return kind == Kind::fault || kind == Kind::read_fault; }
};

// A selector, and what is made of its candidates. Of its instruction, `a` is the radius, `b` the threshold of `pick`,
// `out` the register that the body finds the candidate in, and the first three inputs where the lane stands. The
// outputs are the number of candidates that passed, then the result. The body is the `where`, which ends with `keep`,
// and the code for those that pass, which may end with `yield`.
struct Query {
    enum class Fold : std::uint8_t { count, any, nearest, sum, lowest, highest, best, pick, each };

    Fold fold = Fold::count;
    Id table = 0;         // of the lanes
    Id kind = no_id;      // in Program::kinds; none for the rows of a table
    Id rows = 0;          // of that table
    Id position = no_id;  // the field, if distances matter
    bool alone = false;   // positions may change between one lane's queries

    // These are set by passes.
    bool cannot_fault = false;  // so candidates may be skipped, or come in any order
    bool same_for_all = false;  // who asks matters only in that it is no candidate itself
    Id neighbourhood = no_id;   // the spatial index that serves it
    Id clearance = no_id;       // the first of four columns: where a lane last found nothing, and how far it looked
    Id stable_size = 0;         // the body's first instructions, which always keep the same candidates
    Id followers = 0;           // later selectors of its block that look for the same kind `within` something
    Id summed_field = no_id;    // all that it does is add up this field of the candidates
};

}  // namespace cbp::program
