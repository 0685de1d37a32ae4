// What drives a run and what judges it.
#pragma once

#include <string>
#include <vector>

#include "model/entity.hpp"

namespace cbp::model {

// Once it is due, its parts run in this order: check, releases, holds, presses, body, talk, choose.
// `choose: [a, b]` is two steps, of which the first has the conditions and the other parts, and both have `by`.
struct InputStep {
    Span span;
    ExprPtr at, wait, when, by;
    ExprPtr check;
    std::vector<Name> releases, holds, presses;
    ExprPtr hold_for;
    Block body;
    ExprPtr talk;
    Name choose;  // an id, or a place on offer
    Name actor;   // the entity that runs the body, in place of the world
};

struct Expectation {
    enum class Kind { always, never, finally, eventually, at, whenever, sequence, event, trace };

    Kind kind = Kind::always;
    Span span;                   // of the whole item
    std::string text;            // the item on one line, for quoting: `always: world.fuel >= 0`
    ExprPtr condition;           // of the kinds up to `whenever`; for `at`, its `check`
    ExprPtr then;                // whenever
    ExprPtr time;                // `at`, `by` or `within`; null if absent
    Name scene;                  // `in`
    std::vector<Name> patterns;  // sequence, event, and a trace's `only`
    ExprPtr min, max;            // event; `count` sets both; both null means at least one
    std::string golden;          // trace: its path, joined to the folder of the file that names it
};

struct Metric {
    enum class Kind { final, first, highest, lowest, time, events };

    Name name;
    Kind kind = Kind::final;
    ExprPtr value;
    std::string pattern;  // events
};

struct Watch {
    std::string label;  // as typed, with each run of white space made one space
    ExprPtr value;
};

struct Goal {
    enum class Direction { none, minimize, maximize };

    Span span;
    Name statistic;  // mean, median, p90...
    Name metric;     // exists
    Name where;      // a metric that exists
    ExprPtr is, within, min, max;
    Direction direction = Direction::none;
};

struct Explore {
    struct Move {
        enum class Kind { talk, choose, press, hold, run, wait };

        Kind kind = Kind::talk;
        Name key;
        Block body;
        ExprPtr time;
        std::string yaml;  // the whole move, on one line
    };
    std::vector<Move> moves;
    ExprPtr goal;
};

}  // namespace cbp::model
