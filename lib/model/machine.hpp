// State machines.
#pragma once

#include <vector>

#include "model/entity.hpp"

namespace cbp::model {

struct Transition {
    Span span;
    std::vector<Name> on;
    ExprPtr after;
    ExprPtr when;
    Block body;
    std::vector<int> to;  // states that can be active together
    bool to_previous = false;
};

struct State {
    enum class Kind { leaf, compound, parallel, shallow_history, deep_history };

    Name name;
    Kind kind = Kind::leaf;
    int parent = -1;
    int end = 0;                // one past its last descendant
    std::vector<int> children;  // history states too
    // Of a compound state: descendants, by default the first child that is no history state. Of a history state: its
    // default, which is no history state of the same parent; left empty, it is whatever the parent starts in.
    std::vector<int> initial;
    Block enter, update, exit;
    std::vector<Transition> interrupts;
    std::vector<Transition> transitions;

    bool is_history() const { return kind == Kind::shallow_history || kind == Kind::deep_history; }
};

struct Machine {
    Name name;
    // In written order, parents first. State 0 is the machine itself: compound or parallel, with no code of its own.
    std::vector<State> states;
};

}  // namespace cbp::model
