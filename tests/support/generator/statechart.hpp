#pragma once

#include <string>
#include <vector>

#include "support/generator/code_writer.hpp"

namespace cbp::testing {

// A random state machine. Its states are laid out first, so that any code can name them, and get their code later.
class Statechart {
public:
    Statechart(std::string name, Dice& dice);

    const std::string& name() const { return states_.front().name; }

    // Those that can be active. They start with the machine's name, so they are unique in the scenario.
    std::vector<std::string> state_names() const;

    Yaml write(CodeWriter& code, const Scope& scope) const { return write_state(0, code, scope); }

private:
    // A `detour` is entered only from a sibling, so `to: previous` always has somewhere to go back to.
    enum class Role { plain, parallel, history, detour };

    struct State {
        std::string name;
        Role role = Role::plain;
        int parent = -1;
        std::vector<int> children;
    };

    int add_state(int parent, Role role);
    void add_children(int parent, int depth, bool under_history);
    bool is_within(int state, int ancestor) const;
    Yaml write_state(int index, CodeWriter& code, const Scope& scope) const;
    void write_behaviour(Yaml& yaml, int index, CodeWriter& code, const Scope& scope) const;
    Yaml write_transition(int source, bool needs_target, CodeWriter& code, Scope scope) const;
    Yaml choose_target(int source) const;

    Dice& dice_;
    std::vector<State> states_;  // the machine itself is the first
};

}  // namespace cbp::testing
