#include "compile/generate/machine.hpp"

#include <fmt/format.h>

namespace cbp::compile {

MachineCode::MachineCode(Compilation& compilation, const Scope& scope, const MachinePlan& plan)
    : steps_(compilation, scope, plan),
      states_(plan.machine->states),
      has_regions_(std::ranges::find(states_, Kind::parallel, &model::State::kind) != states_.end()) {}

Names MachineCode::commands() const {
    Names names;
    for (const model::State& state : states_) {
        for (const auto* transitions : {&state.interrupts, &state.transitions}) {
            for (const model::Transition& transition : *transitions) {
                for (const syntax::Name& command : transition.on) names.insert(command.text);
            }
        }
    }
    return names;
}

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
    command_.clear();
    const auto interrupts = [&](const model::State& state) {
        return !matching(static_cast<Id>(&state - states_.data()), true).empty();
    };
    // One walk down and up does it all, unless something must wait for every `update`.
    if (!has_regions_ && std::ranges::none_of(states_, interrupts)) return run_pass(at, {true, false, true});
    run_pass(at, {.updates = true});
    microstep(at);
}

void MachineCode::offer(Lowering& at, const std::string& command) {
    command_ = command;
    microstep(at);
}

std::vector<Edge> MachineCode::matching(Id state, bool interrupts) const {
    std::vector<Edge> edges = steps_.edges(state, interrupts);
    std::erase_if(edges, [&](const Edge& edge) {
        const std::vector<syntax::Name>& on = edge.transition->on;
        return command_.empty() ? !on.empty() : std::ranges::find(on, command_, &syntax::Name::text) == on.end();
    });
    return edges;
}

void MachineCode::microstep(Lowering& at) {
    if (!has_regions_) return run_pass(at, {false, true, true});
    choices_.clear();
    flags_.clear();
    for (Id state = 1; state < states_.size(); ++state) {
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
    at.compilation.count_work(steps_.plan.machine->name.span, states_.size() / 8);
    matters_.assign(states_.size(), false);
    for (auto state = static_cast<Id>(states_.size()); state-- > 1;) {
        // An interrupt that was chosen keeps the transitions above it from being tried, so it matters to their pass.
        if ((pass.updates && !states_[state].update.empty()) || (pass.transitions && !matching(state, false).empty()) ||
            ((pass.interrupts || pass.transitions) && !matching(state, true).empty())) {
            matters_[state] = true;
        }
        if (matters_[state]) matters_[states_[state].parent] = true;
    }
    if (pass.transitions && command_.empty()) test_shared_timers(at);
    if (matters_[0]) at.leavable([&] { visit(at, 0); });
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
    for (const Edge& edge : pass_.interrupts || pass_.transitions ? matching(id, true) : std::vector<Edge>{}) {
        if (pass_.interrupts)
            try_edge(at, edge, true);
        else
            at.when(flags_.at(edge.transition), [&] { at.leave(); });
    }
    if (state.kind == Kind::parallel) visit_regions(at, id);
    if (state.kind == Kind::compound) {
        std::vector<int> children = steps_.real_children(id);
        std::erase_if(children, [&](int child) { return !matters_[child]; });
        steps_.dispatch(at, steps_.plan.states[id].active.column, children, [&](Id child) { visit(at, child); });
    }
    for (const Edge& edge : pass_.transitions ? matching(id, false) : std::vector<Edge>{}) try_edge(at, edge, false);
}

// The search goes on above if any region has found nothing.
void MachineCode::visit_regions(Lowering& at, Id state) {
    const Operand all_found = at.condition_variable(at.number(1));
    for (const int region : steps_.real_children(state)) {
        at.leavable([&] {
            if (matters_[region]) visit(at, region);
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
