// Dialogue graphs.
#pragma once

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

struct Dialogue {
    Name name;
    std::vector<Edge> start;  // at least one; by default, to the first node
    std::vector<Node> nodes;
};

}  // namespace cbp::model
