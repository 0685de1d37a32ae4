#include "compile/generate/machine.hpp"

#include <fmt/format.h>

namespace cbp::compile {

MachineCode::MachineCode(Compilation& compilation, const Scope& scope, const MachinePlan& plan)
    : steps_(compilation, scope, plan),
      states_(plan.machine->states),
      has_regions_(std::ranges::find(states_, Kind::parallel, &model::State::kind) != states_.end()) {
    for (Id state = 1; state < states_.size(); ++state) {
        for (const bool interrupts : {true, false}) {
            for (const Edge& edge : steps_.edges(state, interrupts)) {
                const auto add_to = [&](EdgesByState& all) {
                    std::vector<Edge>& edges = interrupts ? all[state].interrupts : all[state].transitions;
                    if (edges.empty() || edges.back().transition != edge.transition) edges.push_back(edge);
                };
                if (edge.transition->on.empty()) add_to(unprompted_);
                for (const syntax::Name& command : edge.transition->on) add_to(by_command_[command.text]);
            }
        }
    }
}

std::vector<std::string> MachineCode::commands() const { return keys_of(by_command_); }

void MachineCode::start(Lowering& at) {
    at.when(at.running(), [&] { steps_.start(at); });
}

void MachineCode::check_all_states(Lowering& at) {
    at.capture([&] {
        for (Id state = 1; state < states_.size(); ++state) {
            if (states_[state].is_history()) continue;
            steps_.exit_self(at, state);
            steps_.enter_self(at, state);
        }
    });
}

void MachineCode::update(Lowering& at) {
    offered_ = &unprompted_;
    const auto interrupts = [](const auto& entry) { return !entry.second.interrupts.empty(); };
    // One walk down and up does it all, unless something must wait for every `update`.
    if (!has_regions_ && std::ranges::none_of(unprompted_, interrupts)) return run_pass(at, {true, false, true});
    run_pass(at, {.updates = true});
    microstep(at);
}

void MachineCode::offer(Lowering& at, const std::string& command) {
    offered_ = &by_command_.at(command);
    microstep(at);
}

std::span<const Edge> MachineCode::matching(Id state, bool interrupts) const {
    const auto found = offered_->find(state);
    if (found == offered_->end()) return {};
    return interrupts ? found->second.interrupts : found->second.transitions;
}

// States are numbered parents first, so the next that matters after a child's descendants is a child too.
std::vector<int> MachineCode::children_that_matter(Id state) const {
    std::vector<int> children;
    for (auto next = matters_.upper_bound(state);
         next != matters_.end() && static_cast<int>(*next) < states_[state].end;
         next = matters_.lower_bound(states_[*next].end))
        children.push_back(static_cast<int>(*next));
    return children;
}

void MachineCode::microstep(Lowering& at) {
    if (!has_regions_) return run_pass(at, {false, true, true});
    choices_.clear();
    flags_.clear();
    for (const auto& [state, edges] : *offered_) {
        for (const bool interrupts : {true, false}) {
            for (const Edge& edge : matching(state, interrupts))
                flags_[edge.transition] = at.condition_variable(at.number(0));
        }
    }
    any_chosen_ = at.condition_variable(at.number(0));
    for (const bool interrupts : {true, false}) {
        covered_until_ = at.variable(at.number(0));
        run_pass(at, {false, interrupts, !interrupts});
    }
    at.when(any_chosen_, [&] { take_chosen(at); });
}

void MachineCode::run_pass(Lowering& at, Pass pass) {
    pass_ = pass;
    matters_.clear();
    const auto add_with_ancestors = [&](Id state) {
        while (matters_.insert(state).second && state != 0) state = states_[state].parent;
    };
    for (Id state = 1; pass.updates && state < states_.size(); ++state) {
        if (!states_[state].update.empty()) add_with_ancestors(state);
    }
    for (const auto& [state, edges] : *offered_) {
        // An interrupt that was chosen keeps the transitions above it from being tried, so it matters to their pass.
        if (pass.transitions || (pass.interrupts && !edges.interrupts.empty())) add_with_ancestors(state);
    }
    if (pass.transitions && offered_ == &unprompted_) test_shared_timers(at);
    if (!matters_.empty()) at.leavable([&] { visit(at, 0); });
}

// States share timer columns. Testing one here lets their own tests reuse the result, in place of a pass over the
// column for each. With many states the lanes are sorted by state instead, and this would only add work.
void MachineCode::test_shared_timers(Lowering& at) {
    constexpr std::size_t few_states = 12;
    if (states_.size() > few_states) return;
    std::map<Id, int> users;
    for (const MachinePlan::State& state : steps_.plan.states) {
        for (const Id timer : state.timers) {
            if (timer != no_id && ++users[timer] == 2)
                at.compare(Op::less_equal, Operand::column(timer), steps_.plan.now);
        }
    }
}

// Lanes that find a transition leave, so those of the states above are not tried.
void MachineCode::visit(Lowering& at, Id id) {
    const model::State& state = states_[id];
    if (pass_.updates) steps_.in_state(at, id, [&] { lower_unit(at, state.update); });
    for (const Edge& edge : pass_.interrupts || pass_.transitions ? matching(id, true) : std::span<const Edge>{}) {
        if (pass_.interrupts)
            try_edge(at, edge, true);
        else
            at.when(flags_.at(edge.transition), [&] { at.leave(); });
    }
    if (state.kind == Kind::parallel) visit_regions(at, id);
    if (state.kind == Kind::compound) visit_children(at, id);
    for (const Edge& edge : pass_.transitions ? matching(id, false) : std::span<const Edge>{})
        try_edge(at, edge, false);
}

// A dispatch has a table of all the states from its first arm to its last. A few arms far apart are tested instead.
void MachineCode::visit_children(Lowering& at, Id state) {
    constexpr std::size_t few_arms = 12;
    constexpr std::size_t short_table = 256;
    const std::vector<int> children = children_that_matter(state);
    if (children.empty()) return;
    const auto table = static_cast<std::size_t>(states_[children.back()].end - children.front());
    if (children.size() > few_arms || table <= short_table) {
        at.compilation.count_work(states_[state].name.span, table / 8);
        return steps_.dispatch(at, steps_.plan.states[state].active.column, children,
                               [&](Id child) { visit(at, child); });
    }
    at.compilation.count_work(states_[state].name.span, children.size());
    std::vector<Operand> active;
    active.reserve(children.size());
    for (const int child : children) active.push_back(at.holds(steps_.plan.states[child].active));
    for (std::size_t arm = 0; arm < children.size(); ++arm) at.when(active[arm], [&] { visit(at, children[arm]); });
}

// The search goes on above if any region has found nothing.
void MachineCode::visit_regions(Lowering& at, Id state) {
    const auto can_find = [&](int child) { return matters_.contains(child) || states_[child].is_history(); };
    const Operand all_found =
        at.condition_variable(at.number(std::ranges::all_of(states_[state].children, can_find) ? 1 : 0));
    for (const int region : children_that_matter(state)) {
        at.compilation.count_work(states_[region].name.span);
        at.leavable([&] {
            visit(at, region);
            if (pass_.transitions) at.assign(all_found, at.number(0));
        });
    }
    if (pass_.transitions) at.when(all_found, [&] { at.leave(); });
}

std::string MachineCode::describe(const Edge& edge) const {
    const model::Transition& transition = *edge.transition;
    std::string text = fmt::format("{}.{}", steps_.plan.machine->name.text, states_[edge.source].name.text);
    if (transition.to_previous) text += " -> previous";
    for (const int& target : transition.to)
        text += (&target == transition.to.data() ? " -> " : ",") + states_[target].name.text;
    for (const syntax::Name& command : transition.on)
        text += (&command == transition.on.data() ? " on " : ",") + command.text;
    return text;
}

void MachineCode::run_body(Lowering& at, const Edge& edge, Unit& unit) {
    at.cover(program::Probe::Kind::transition, edge.transition->span, describe(edge));
    steps_.in_state(at, edge.source, [&] { lower_unit(at, unit, edge.transition->body); });
    if (!edge.has_target()) steps_.arm_timer(at, edge);
}

void MachineCode::try_edge(Lowering& at, const Edge& edge, bool interrupt) {
    const model::Transition& transition = *edge.transition;
    Unit& unit = at.new_unit();
    const Temporarily current(at.unit, &unit);
    const auto take = [&] {
        if (!edge.has_target() && transition.on.empty()) return run_body(at, edge, unit);
        if (has_regions_) {
            choose(at, edge, unit, interrupt);
        } else if (edge.has_target()) {
            steps_.announce(at, edge);
            steps_.exit(at, edge);
            run_body(at, edge, unit);
            steps_.enter(at, edge);
        } else {
            run_body(at, edge, unit);
        }
        at.leave();
    };
    at.when(at.running(), [&] {
        const Operand due =
            edge.timer == no_id ? Operand{} : at.compare(Op::less_equal, Operand::column(edge.timer), steps_.plan.now);
        const std::string rule = at.compilation.options.explains ? "transition " + describe(edge) : "";
        steps_.in_state(at, edge.source,
                        [&] { lower_rule(at, transition.span, rule, due, transition.when.get(), take); });
    });
}

// Two transitions conflict if their domains overlap. States are visited in written order, inner ones first, so the
// earlier always wins, and an overlap shows in how far the domains of those chosen so far reach.
void MachineCode::choose(Lowering& at, const Edge& edge, Unit& unit, bool interrupt) {
    const Operand chosen = flags_.at(edge.transition);
    const Id domain = steps_.domain(edge);
    Operand free = edge.has_target() ? at.compare(Op::less_equal, covered_until_, at.number(domain)) : at.number(1);
    for (const Choice& earlier : choices_) {
        if (interrupt || !earlier.interrupt) break;
        at.compilation.count_work(edge.transition->span);
        const Id other = steps_.domain(earlier.edge);
        const bool overlap =
            static_cast<int>(other) < states_[domain].end && static_cast<int>(domain) < states_[other].end;
        if (edge.has_target() && earlier.edge.has_target() && overlap)
            free = at.both(free, at.negation(earlier.chosen));
    }
    at.when(free, [&] {
        at.assign(chosen, at.number(1));
        at.assign(any_chosen_, at.number(1));
        if (edge.has_target()) at.assign(covered_until_, at.number(states_[domain].end));
    });
    choices_.push_back({edge, &unit, chosen, interrupt});
}

void MachineCode::take_chosen(Lowering& at) {
    std::multimap<Id, const Choice*> by_domain;
    for (const Choice& choice : choices_) {
        if (choice.edge.has_target()) by_domain.emplace(steps_.domain(choice.edge), &choice);
    }
    for (const auto& entry : by_domain) at.when(entry.second->chosen, [&] { steps_.announce(at, entry.second->edge); });
    for (auto entry = by_domain.rbegin(); entry != by_domain.rend(); ++entry) {
        at.when(entry->second->chosen, [&] { steps_.exit(at, entry->second->edge); });
    }
    for (const Choice& choice : choices_) at.when(choice.chosen, [&] { run_body(at, choice.edge, *choice.unit); });
    for (const auto& entry : by_domain) at.when(entry.second->chosen, [&] { steps_.enter(at, entry.second->edge); });
}

}  // namespace cbp::compile
