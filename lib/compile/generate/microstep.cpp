#include "compile/generate/microstep.hpp"

#include <fmt/format.h>

namespace cbp::compile {

Microsteps::Microsteps(Compilation& compilation, Scope scope, const MachinePlan& machine)
    : plan(machine),
      states(machine.machine->states),
      compilation_(compilation),
      scope_(std::move(scope)),
      silent_inside_(states.size(), !compilation.program.traces) {
    for (std::size_t id = states.size(); id-- > 1;) {
        const model::State& state = states[id];
        const bool remembers =
            std::ranges::any_of(state.children, [&](int child) { return states[child].is_history(); });
        if (!silent_inside_[id] || !state.exit.empty() || remembers || states[state.parent].kind == Kind::parallel) {
            silent_inside_[state.parent] = false;
        }
    }
}

std::vector<int> Microsteps::real_children(Id state) const {
    std::vector<int> children = states[state].children;
    std::erase_if(children, [&](int child) { return states[child].is_history(); });
    return children;
}

std::vector<Edge> Microsteps::edges(Id state, bool interrupts) const {
    std::vector<Edge> list;
    std::size_t timer = interrupts ? 0 : states[state].interrupts.size();
    for (const model::Transition& transition : interrupts ? states[state].interrupts : states[state].transitions) {
        list.push_back({state, &transition, plan.states[state].timers[timer++]});
    }
    return list;
}

void Microsteps::dispatch(Lowering& at, Id column, const std::vector<int>& children,
                          const std::function<void(Id)>& arm) {
    at.add({.op = Op::dispatch, .a = Operand::column(column)}, at.capture([&] {
        for (const int child : children) {
            compilation_.count_work(states[child].name.span);
            const Guard range = plan.states[child].active;
            at.add({.op = Op::arm, .low = range.low, .high = range.high}, at.capture([&] { arm(child); }));
        }
    }));
}

void Microsteps::in_state(Lowering& at, Id state, const std::function<void()>& build) {
    const Temporarily machine(at.scope.machine, &plan);
    const Temporarily owner(at.scope.state, state);
    build();
}

void Microsteps::call(Lowering& at, Routine routine, Id state, const std::function<void(Lowering&)>& build) {
    if (!routines_.contains({routine, state})) {
        constexpr std::array names{"entry of", "exit of", "exit within", "default entry of", "history"};
        Lowering callee(compilation_, scope_);
        build(callee);
        routines_[{routine, state}] =
            callee.finish(fmt::format("{} {}", names[static_cast<std::size_t>(routine)], states[state].name.text));
    }
    at.call(routines_.at({routine, state}), compilation_.options.passes.fusion);
}

Id Microsteps::domain(const Edge& edge) const {
    Id ancestor = states[edge.source].parent;
    const auto encloses = [&] {
        return states[ancestor].kind == Kind::compound &&
               std::ranges::all_of(edge.transition->to, [&](int target) { return contains(ancestor, target); });
    };
    while (ancestor != 0 && !encloses()) ancestor = states[ancestor].parent;
    return ancestor;
}

void Microsteps::start(Lowering& at) {
    if (at.program().traces) at.emit({.kind = Site::Kind::microstep, .span = plan.machine->name.span, .id = plan.id});
    descend(at, 0, {});
}

void Microsteps::announce(Lowering& at, const Edge& edge) {
    if (edge.transition->to_previous) {
        at.when(at.holds({plan.states[edge.source].previous, 0, 1}), [&] {
            at.fault(edge.transition->span,
                     fmt::format("`to: previous` has nowhere to go: no sibling was active before '{}'",
                                 states[edge.source].name.text));
        });
    }
    if (at.program().traces) at.emit({.kind = Site::Kind::microstep, .span = edge.transition->span, .id = plan.id});
}

void Microsteps::remember(Lowering& at, Id state) {
    for (const int child : states[state].children) {
        for (const auto& [column, memory] : plan.states[child].memory) {
            at.add({.op = Op::copy_small, .out = Operand::column(memory), .a = Operand::column(column)});
        }
    }
}

void Microsteps::exit_self(Lowering& at, Id id) {
    const model::State& state = states[id];
    if (state.kind == Kind::leaf && at.program().traces) at.emit({.kind = Site::Kind::left, .id = id});
    if (!state.exit.empty()) {
        call(at, Routine::exit, id,
             [&](Lowering& callee) { in_state(callee, id, [&] { lower_unit(callee, state.exit); }); });
    }
    at.set_small(region(id), states[state.parent].kind == Kind::parallel ? 0 : state.parent);
}

void Microsteps::exit_inside(Lowering& at, Id state) {
    if (states[state].kind == Kind::leaf) return;
    if (silent_inside_[state]) return at.set_small(region(state), state);
    call(at, Routine::exit_inside, state, [&](Lowering& callee) {
        std::vector<int> children = real_children(state);
        if (states[state].kind == Kind::compound)
            return dispatch(callee, region(state), children, [&](Id child) { exit_state(callee, child); });
        std::ranges::reverse(children);
        for (const int child : children) exit_state(callee, child);
    });
}

void Microsteps::exit_state(Lowering& at, Id state) {
    remember(at, state);
    exit_inside(at, state);
    exit_self(at, state);
}

void Microsteps::exit(Lowering& at, const Edge& edge) {
    const Id top = domain(edge);
    std::vector<Id> between;
    for (Id state = edge.source; state != top;) between.push_back(state = states[state].parent);
    compilation_.count_work(edge.transition->span, between.size());
    // Without parallel regions on the way, the states to leave are known.
    if (std::ranges::any_of(between, [&](Id state) { return states[state].kind == Kind::parallel; }))
        return exit_inside(at, top);
    between.pop_back();
    for (const Id state : between) remember(at, state);
    exit_state(at, edge.source);
    for (const Id state : between) exit_self(at, state);
}

void Microsteps::arm_timer(Lowering& at, const Edge& edge) {
    if (edge.timer == no_id) return;
    const Temporarily anchor(at.anchor, edge.transition->after->span);
    in_state(at, edge.source, [&] {
        at.when(at.running(), [&] {
            const Operand ticks = at.ticks_in(lower_number(at, *edge.transition->after, "`after`"));
            at.assign(Operand::column(edge.timer), at.arithmetic(Op::add, plan.now, ticks));
        });
    });
}

void Microsteps::enter_self(Lowering& at, Id id) {
    const model::State& state = states[id];
    const MachinePlan::State& columns = plan.states[id];
    const std::vector<Id>& returners = plan.states[state.parent].children_with_previous;
    compilation_.count_work(state.name.span, 1 + returners.size());
    at.set_small(region(id), id);
    for (const Id sibling : returners) {
        if (sibling != id) at.set_small(plan.states[sibling].previous, id);
    }
    if (state.kind == Kind::leaf && at.program().traces) at.emit({.kind = Site::Kind::entered, .id = id});
    at.cover(program::Probe::Kind::state, state.name.span, plan.machine->name.text + "." + state.name.text);
    call(at, Routine::entry, id, [&](Lowering& callee) {
        if (columns.entered_at != no_id) callee.assign(Operand::column(columns.entered_at), plan.now);
        in_state(callee, id, [&] { lower_unit(callee, state.enter); });
        for (const bool interrupts : {true, false}) {
            for (const Edge& edge : edges(id, interrupts)) arm_timer(callee, edge);
        }
    });
}

void Microsteps::enter_state(Lowering& at, Id state, const std::vector<int>& targets) {
    enter_self(at, state);
    const bool has_target = std::ranges::any_of(targets, [&](int target) { return contains(state, target); });
    if (has_target || states[state].kind != Kind::parallel) return descend(at, state, targets);
    call(at, Routine::enter_default, state, [&](Lowering& callee) { descend(callee, state, {}); });
}

void Microsteps::descend(Lowering& at, Id id, const std::vector<int>& targets) {
    const model::State& state = states[id];
    const auto inner = std::ranges::find_if(targets, [&](int target) { return contains(id, target); });
    if (state.kind == Kind::leaf) return;
    if (inner != targets.end() && states[*inner].is_history() && states[*inner].parent == static_cast<int>(id))
        return enter_history(at, *inner);
    if (state.kind == Kind::parallel) {
        for (const int child : real_children(id)) enter_state(at, child, targets);
    } else if (inner == targets.end()) {
        if (!state.initial.empty()) descend(at, id, state.initial);
    } else {
        int child = *inner;
        while (states[child].parent != static_cast<int>(id)) child = states[child].parent;
        enter_state(at, child, targets);
    }
}

void Microsteps::enter_history(Lowering& at, Id history) {
    call(at, Routine::restore, history, [&](Lowering& callee) {
        const Id parent = states[history].parent;
        const Operand forgotten = callee.holds({plan.states[history].memory.at(region(parent)), 0, 1});
        const Operand remembered = callee.negation(forgotten);
        callee.when(forgotten, [&] { descend(callee, parent, states[history].initial); });
        callee.when(remembered, [&] { restore(callee, history, parent); });
    });
}

void Microsteps::restore(Lowering& at, Id history, Id state) {
    const auto enter_child = [&](Id child) {
        if (states[history].kind == Kind::shallow_history) return enter_state(at, child, {});
        enter_self(at, child);
        restore(at, history, child);
    };
    if (states[state].kind == Kind::compound)
        return dispatch(at, plan.states[history].memory.at(region(state)), real_children(state), enter_child);
    for (const int child : real_children(state)) enter_child(child);
}

void Microsteps::enter(Lowering& at, const Edge& edge) {
    if (!edge.transition->to_previous) return descend(at, domain(edge), edge.transition->to);
    std::vector<int> siblings = real_children(states[edge.source].parent);
    std::erase(siblings, edge.source);
    dispatch(at, plan.states[edge.source].previous, siblings, [&](Id sibling) { enter_state(at, sibling, {}); });
}

}  // namespace cbp::compile
