#include <algorithm>

#include "model/loader.hpp"

namespace cbp::model {
namespace {

using Kind = State::Kind;

// Reads the tree of states first, so that any of them can then be named from anywhere.
class MachineReader {
public:
    explicit MachineReader(Loader& loader) : loader_(loader) {}

    Machine read(const Name& name, const YamlNode& node) {
        states_.push_back({name});
        fields_.push_back(loader_.fields(&node, keys::machine));
        read_children(0);
        if (states_[0].kind == Kind::leaf) {
            // An error has been reported; the compiler still needs a state to be in.
            states_ = {State{name, Kind::compound, -1, 2, {1}, {1}}, State{name, Kind::leaf, 0, 2}};
            return {name, std::move(states_)};
        }
        const int count = static_cast<int>(states_.size());
        for (int state = 0; state < count; ++state) read_initial(state);
        for (int state = 1; state < count; ++state) read_code(state);
        return {name, std::move(states_)};
    }

    Span first_on() const { return first_on_; }

private:
    const std::string& name_of(int state) const { return states_[state].name.text; }
    bool contains(int ancestor, int state) const { return state > ancestor && state < states_[ancestor].end; }

    int first_real_child(int state) const {
        const std::vector<int>& children = states_[state].children;
        const auto found = std::ranges::find_if(children, [&](int child) { return !states_[child].is_history(); });
        return found == children.end() ? -1 : *found;
    }

    void read_children(int state) {
        const Fields fields = fields_[state];
        const std::span<const YamlEntry> written = loader_.entries(fields["states"], "a map of states");
        for (const auto& [key, node] : written) read_state(*key, *node, state);
        const bool parallel = loader_.flag(fields["parallel"]);
        const auto is_real = [&](int child) { return !states_[child].is_history(); };
        real_children_.resize(states_.size());
        real_children_[state] = std::ranges::count_if(states_[state].children, is_real);

        const Name& name = states_[state].name;
        if (real_children_[state] > 0) {
            states_[state].kind = parallel ? Kind::parallel : Kind::compound;
        } else if (!states_[state].children.empty()) {
            loader_.error(name.span, fmt::format("'{}' has only history states in it", name.text),
                          "add a state to remember");
            for (const int child : states_[state].children) states_[child].kind = Kind::leaf;
            states_[state].kind = Kind::compound;
        } else if (const YamlNode* node = fields["states"];
                   node == nullptr || node->is_null() || (node->is_map() && written.empty())) {
            if (state == 0 ? node != nullptr : parallel) {
                loader_.error(
                    name.span,
                    fmt::format("the {} '{}' has no states", state == 0 ? "machine" : "parallel state", name.text),
                    "list them under 'states'");
            }
        }
        states_[state].end = static_cast<int>(states_.size());
    }

    void read_state(const YamlNode& key, const YamlNode& node, int parent) {
        const Name name = loader_.name(&key, "a state");
        if (name.text == "previous") {
            loader_.error(name.span, "a state cannot be called 'previous'",
                          "'to: previous' goes back to the state before");
            return;
        }
        if (!names_.define(name, loader_)) return;
        const int state = static_cast<int>(states_.size());
        states_[parent].children.push_back(state);
        states_.push_back({name, Kind::leaf, parent, state + 1});
        fields_.push_back(loader_.fields(&node, keys::state));

        const YamlNode* history = fields_.back()["history"];
        if (history == nullptr) {
            read_children(state);
            return;
        }
        states_[state].kind =
            loader_.choice(history, {"shallow", "deep"}) == 1 ? Kind::deep_history : Kind::shallow_history;
        for (const YamlEntry& entry : node.entries) {
            const std::string& other = entry.key->text();
            if (other == "history" || other == "initial" || keys::state.find(other) == nullptr) continue;
            loader_.error(
                entry.key->span, fmt::format("a history state cannot have '{}'", other),
                "it only stands for what its parent was last in; give the parent a child with just 'history'");
        }
    }

    // Entering a history state decides all that is inside its parent.
    int extent(int state) const { return states_[state].is_history() ? states_[state].parent : state; }

    bool can_be_active_together(int first, int second) const {
        if (first == second || contains(first, second)) return false;
        int ancestor = states_[first].parent;
        while (!contains(ancestor, second)) ancestor = states_[ancestor].parent;
        return states_[ancestor].kind == Kind::parallel;
    }

    // In document order; empty after an error.
    std::vector<int> read_targets(const YamlNode& node) {
        const std::vector<const YamlNode*> items = loader_.items(&node);
        if (items.empty()) loader_.expected(node, "a state");
        std::vector<int> targets;
        for (const YamlNode* item : items) {
            if (item->text() == "previous") {
                loader_.error(item->span, "'previous' cannot be used here", "it stands alone, in a transition's 'to'");
            } else if (const int found = names_.resolve(loader_.name(item, "a state"), loader_); found >= 0) {
                targets.push_back(found + 1);
            }
        }
        // In this order, if any two states clash then two neighbours do.
        std::ranges::sort(targets, {}, [&](int state) { return std::pair(extent(state), state); });
        for (std::size_t i = 1; i < targets.size(); ++i) {
            if (can_be_active_together(extent(targets[i - 1]), extent(targets[i]))) continue;
            loader_.error(
                node.span,
                fmt::format("'{}' and '{}' cannot both be entered", name_of(targets[i - 1]), name_of(targets[i])),
                "several states must each be in a different region of a parallel state");
            return {};
        }
        return targets;
    }

    std::vector<int> written_initial(int number, const YamlNode& node) {
        const State& state = states_[number];
        if (state.kind == Kind::leaf || state.kind == Kind::parallel) {
            loader_.error(fields_[number].key_span("initial"),
                          fmt::format("'{}' cannot have 'initial'", state.name.text),
                          state.kind == Kind::leaf ? "it has no states to start in"
                                                   : "a parallel state starts in all its children");
            return {};
        }
        const int scope = extent(number);
        std::vector<int> targets = read_targets(node);
        for (const int target : targets) {
            if (!contains(scope, target)) {
                loader_.error(node.span, fmt::format("'{}' is not inside '{}'", name_of(target), name_of(scope)),
                              "name a state that is");
                return {};
            }
            if (state.is_history() && extent(target) == scope) {
                loader_.error(node.span, "a history state cannot default to one of the same parent",
                              "name an ordinary state");
                return {};
            }
        }
        return targets;
    }

    void read_initial(int number) {
        State& state = states_[number];
        if (const YamlNode* node = fields_[number]["initial"]) state.initial = written_initial(number, *node);
        if (!state.initial.empty()) return;
        if (state.kind == Kind::compound) state.initial = {first_real_child(number)};
        if (!state.is_history()) return;
        // If the parent starts in a history state of its own, deferring to the parent would go round in circles.
        const std::vector<int>& parents = states_[state.parent].initial;
        if (parents.size() == 1 && extent(parents.front()) == state.parent)
            state.initial = {first_real_child(state.parent)};
    }

    void read_code(int number) {
        State& state = states_[number];
        if (state.is_history()) return;
        const Fields& fields = fields_[number];
        state.enter = loader_.block(fields["enter"]);
        state.update = loader_.block(fields["update"]);
        state.exit = loader_.block(fields["exit"]);
        for (const YamlNode* item : loader_.items(fields["interrupts"]))
            state.interrupts.push_back(read_transition(*item, number));
        for (const YamlNode* item : loader_.items(fields["transitions"]))
            state.transitions.push_back(read_transition(*item, number));
    }

    Transition read_transition(const YamlNode& node, int source) {
        const Fields fields = loader_.fields(&node, keys::transition);
        if (node.is_null() || (node.is_map() && node.entries.empty())) {
            loader_.error(node.span, "this transition has nothing in it",
                          "give it 'on', 'after', 'when', 'do' or 'to'");
        }
        Transition transition{node.span, read_triggers(loader_, fields["on"]), loader_.value(fields["after"]),
                              loader_.value(fields["when"]), loader_.block(fields["do"])};
        if (fields["on"] != nullptr && !first_on_.known()) first_on_ = fields.key_span("on");
        const YamlNode* to = fields["to"];
        if (to == nullptr) return transition;

        const int parent = states_[source].parent;
        if ((to->items.size() == 1 ? to->items.front() : to)->text() != "previous") {
            transition.to = read_targets(*to);
        } else if (states_[parent].kind == Kind::compound && real_children_[parent] > 1) {
            transition.to_previous = true;
        } else {
            loader_.error(to->span, fmt::format("no state can be previous to '{}'", name_of(source)),
                          "'previous' is the sibling that was active before, and it has none that takes turns with it");
        }
        return transition;
    }

    Loader& loader_;
    std::vector<State> states_;
    std::vector<Fields> fields_;
    std::vector<std::ptrdiff_t> real_children_;  // those that are no history states
    NameTable names_{"state"};                   // from state 1 on
    Span first_on_;
};

}  // namespace

std::vector<Name> read_triggers(Loader& loader, const YamlNode* node) {
    if (node != nullptr && loader.items(node).empty()) loader.expected(*node, "a command");
    std::vector<Name> commands;
    NameTable listed("command");
    for (Name& command : loader.names(node, "a command")) {
        if (listed.find(command.text) < 0 && listed.define(command, loader)) commands.push_back(std::move(command));
    }
    return commands;
}

void read_machines(Loader& loader) {
    for (const auto& [key, node] : loader.top_entries("machines")) {
        const Name name = loader.name(key, "a machine");
        if (!loader.machines.define(name, loader)) continue;
        MachineReader reader(loader);
        loader.scenario.machines.push_back(reader.read(name, *node));
        loader.first_on.push_back(reader.first_on());
    }
}

}  // namespace cbp::model
