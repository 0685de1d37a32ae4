// Dialogue graphs.
#pragma once

#include <string>
#include <vector>

#include "model/entity.hpp"

namespace cbp::model {

struct Edge {
    static constexpr int end = -1;

    Span span;
    ExprPtr when;
    int to = end;  // a node
};

struct Line {
    Span span;
    ExprPtr text;
    ExprPtr seconds;  // null for the default
    bool by_listener = false;
};

struct Reply {
    enum class Once { no, per_speaker, per_world };

    Span span;
    Name id;                // its number from 1 if none was written
    syntax::Selector each;  // no kind if absent
    ExprPtr when;
    ExprPtr enabled;
    Once once = Once::no;
    std::vector<Line> lines;
    Block body;
    std::vector<Edge> to;  // empty ends the talk
};

struct Node {
    Name name;
    Block body;
    std::vector<Line> lines;
    std::vector<Reply> replies;
    std::vector<Edge> next;
};

// A piece of a dialogue that is written as a script, as Yarn's are. The next step follows unless an edge is taken; here
// an edge's `to` is a step, and the first that holds counts.
struct Step {
    enum class Kind {
        start,   // the first step, and no other: its edges lead to a `wait`
        node,    // `node` begins
        run,     // `body`
        say,     // the speaker says `value`
        cue,     // traces `value`; `body` is a `send`, which runs only if something handles that command
        wait,    // `value` seconds
        offer,   // each edge is a reply, enabled if it holds; if none does, the next step follows
        reply,   // `reply` was chosen: runs `body`. Its `answer` follows
        answer,  // the listener says `value`
        branch,  // `body`, whose `let`s the edges can read, and then the edges
        leave,   // the same, giving up every call under way
        call,    // the same, to come `back` two steps on; the step between runs only if the call is given up
        back,    // ends the talk if no call is under way
    };

    Kind kind = Kind::run;
    Span span;
    std::string node;  // that it is in
    std::string reply;
    ExprPtr value;
    Block body;
    std::vector<Edge> edges;
};

struct Dialogue {
    Name name;
    std::vector<Edge> start;  // at least one; by default, to the first node
    std::vector<Node> nodes;

    // If there are steps, they are what runs. `start` and `nodes` then only outline where a talk can go.
    std::vector<Step> steps;
    std::size_t depth = 0;  // how many calls may be under way at once
};

}  // namespace cbp::model
