#include "support/generator/statechart.hpp"

#include <utility>

namespace cbp::testing {
namespace {

constexpr int max_depth = 3;

}  // namespace

Statechart::Statechart(std::string name, Dice& dice) : dice_{dice} {
    states_.push_back({std::move(name)});
    add_children(0, 1, false);
}

std::vector<std::string> Statechart::state_names() const {
    std::vector<std::string> names;
    for (const State& state : states_) {
        if (state.parent >= 0 && state.role != Role::history) names.push_back(state.name);
    }
    return names;
}

int Statechart::add_state(int parent, Role role) {
    const int index = static_cast<int>(states_.size());
    states_.push_back({name() + "_" + std::to_string(index), role, parent});
    states_[parent].children.push_back(index);
    return index;
}

void Statechart::add_children(int parent, int depth, bool under_history) {
    const bool are_regions = states_[parent].role == Role::parallel;
    const bool has_history = parent != 0 && !are_regions && dice_.percent(35);
    under_history = under_history || has_history;
    for (int left = are_regions ? 2 : dice_.between(2, 3); left > 0; --left) {
        const bool nests = are_regions || (depth < max_depth && dice_.percent(30 / depth));
        const int child = add_state(parent, nests && !are_regions && dice_.percent(35) ? Role::parallel : Role::plain);
        if (nests) add_children(child, depth + 1, under_history);
    }
    if (has_history) add_state(parent, Role::history);
    // History could restore a detour without passing through a sibling.
    if (!are_regions && !under_history && dice_.percent(35)) add_state(parent, Role::detour);
}

bool Statechart::is_within(int state, int ancestor) const {
    while (state > ancestor) state = states_[state].parent;
    return state == ancestor;
}

Yaml Statechart::write_state(int index, CodeWriter& code, const Scope& scope) const {
    const State& state = states_[index];
    if (state.role == Role::history) {
        return Yaml::map({{"history", dice_.one_of({"shallow", "deep"})},
                          {"initial", states_[states_[state.parent].children.front()].name}});
    }
    Yaml yaml;
    if (index != 0) write_behaviour(yaml, index, code, scope);
    if (state.children.empty()) return yaml;

    if (state.role == Role::parallel) {
        yaml.set("parallel", "true");
    } else if (dice_.percent(25)) {
        yaml.set("initial", states_[state.children[1]].name);
    }
    Yaml children;
    for (const int child : state.children) children.set(states_[child].name, write_state(child, code, scope));
    return yaml.set("states", children);
}

void Statechart::write_behaviour(Yaml& yaml, int index, CodeWriter& code, const Scope& scope) const {
    const State& state = states_[index];
    const Scope active = scope.with(can::read_own_states | can::read_state_time);
    if (dice_.percent(40)) yaml.set("enter", code.block(scope.without(can::send), 1));
    if (dice_.percent(65)) yaml.set("update", code.block(active));
    if (dice_.percent(15)) yaml.set("exit", code.block(scope.without(can::send), 0));
    if (state.role == Role::detour) {
        yaml.set("transitions", Yaml::map({{"after", code.expand("$delay", scope)}, {"to", "previous"}}));
        return;
    }
    if (dice_.percent(10)) yaml.set("interrupts", write_transition(index, true, code, active));

    Yaml transitions;
    for (int left = dice_.between(0, 2); left > 0; --left)
        transitions.add(write_transition(index, false, code, active));
    // A timer on every leaf keeps entities from settling in one state.
    if (state.children.empty()) {
        transitions.add(Yaml::map({{"after", code.expand("$delay", scope)}, {"to", choose_target(index)}}));
    }
    if (!transitions.empty()) yaml.set("transitions", transitions);
}

Yaml Statechart::write_transition(int source, bool needs_target, CodeWriter& code, Scope scope) const {
    Yaml transition;
    if (scope.allows(can::send) && dice_.percent(35)) {
        const bool on_hit = dice_.percent(50);
        transition.set("on", on_hit ? Yaml{"Hit"} : Yaml::list({"Ping", "Shove"}));
        scope = scope.without(can::send).with(can::use_sender);
        if (on_hit) scope = scope.with(can::use_hit);
    } else if (dice_.percent(50)) {
        transition.set("after", code.expand("$delay", scope.without(can::read_state_time)));
    }
    if (transition.empty()) {
        // A condition that always held would starve the rest of the machine.
        transition.set("when",
                       code.expand(dice_.one_of({"$bool and state_time > 0.$digit", "$bool and chance(0.1)"}), scope));
    } else if (dice_.percent(30)) {
        transition.set("when", code.expand("$bool", scope));
    }
    const bool has_target = needs_target || dice_.percent(75);
    if (!has_target || dice_.percent(35)) transition.set("do", code.block(scope.without(can::read_state_time), 1));
    if (has_target) transition.set("to", choose_target(source));
    return transition;
}

Yaml Statechart::choose_target(int source) const {
    std::vector<int> candidates;
    for (int index = 1; index < static_cast<int>(states_.size()); ++index) {
        const State& state = states_[index];
        const bool is_sibling = state.parent == states_[source].parent && index != source;
        if (state.role == Role::detour && !is_sibling) continue;
        if (state.role == Role::history && is_within(source, state.parent)) continue;
        candidates.insert(candidates.end(), is_sibling || state.role == Role::history ? 4 : 1, index);
    }
    const State& target = states_[dice_.one_of(candidates)];
    if (target.role != Role::parallel || dice_.percent(50)) return target.name;

    Yaml one_in_each_region;
    for (const int region : target.children) {
        one_in_each_region.add(states_[states_[region].children[dice_.between(0, 1)]].name);
    }
    return one_in_each_region;
}

}  // namespace cbp::testing
