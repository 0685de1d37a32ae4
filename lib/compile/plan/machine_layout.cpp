// The columns of one machine in one table.
#include <fmt/format.h>

#include "base/limits.hpp"
#include "compile/plan/planner.hpp"

namespace cbp::compile {
namespace {

using model::State;

class MachineLayout {
public:
    MachineLayout(Compilation& compilation, Id table, MachinePlan& plan, const std::string& prefix)
        : compilation_(compilation),
          table_(table),
          plan_(plan),
          states_(plan.machine->states),
          prefix_(prefix + plan.machine->name.text) {}

    // Gives its clock columns.
    std::vector<Id> run() {
        plan_.states.resize(states_.size());
        lay_out(0, small_column(0, "state"), 0);
        for (Id state = 0; state < states_.size(); ++state) {
            if (states_[state].is_history()) lay_out_memory(state);
        }
        return clocks_;
    }

private:
    std::string slot_name(Id state, std::string_view what) const {
        return fmt::format("{}{}{} ({})", prefix_, state == 0 ? "" : ".", state == 0 ? "" : states_[state].name.text,
                           what);
    }

    Id small_column(Id state, std::string_view what) {
        return plan_.small_columns.emplace_back(compilation_.add_small_slot(table_, slot_name(state, what)));
    }

    // States that cannot be active together share their clock columns.
    Id clock_column(Id state, std::size_t place, std::string_view what) {
        if (place == clocks_.size()) clocks_.push_back(compilation_.add_column(table_));
        compilation_.program.shapes[table_].slots.push_back(
            {slot_name(state, what), Kind::number, plan_.states[state].active, {Operand::column(clocks_[place])}});
        return clocks_[place];
    }

    bool reads_state_time(const State& state) const {
        bool found = false;
        Walker walker(compilation_.functions);
        walker.on_expression = [&](const Expr& expr) {
            found |= expr.kind == Expr::Kind::name && expr.name.text == "state_time";
        };
        walker.walk(state);
        return found;
    }

    // Gives the number of clock columns in use while it and its descendants are active.
    std::size_t lay_out(Id id, Id region, std::size_t clocks) {
        const State& state = states_[id];
        MachinePlan::State& plan = plan_.states[id];
        plan.active = {region, static_cast<std::uint16_t>(id), static_cast<std::uint16_t>(state.end)};
        if (id != 0) plan_.by_name.emplace(state.name.text, id);
        for (const auto* transitions : {&state.interrupts, &state.transitions}) {
            for (const model::Transition& transition : *transitions) {
                const std::string what = fmt::format("timer {}", plan.timers.size() + 1);
                plan.timers.push_back(transition.after ? clock_column(id, clocks++, what) : no_id);
                if (!transition.to_previous || plan.previous != no_id) continue;
                plan.previous = small_column(id, "previous");
                plan_.states[state.parent].children_with_previous.push_back(id);
            }
        }
        if (reads_state_time(state)) plan.entered_at = clock_column(id, clocks++, "entered");

        std::size_t most = clocks;
        for (const int child : state.children) {
            const bool own_region = state.kind == State::Kind::parallel && !states_[child].is_history();
            most = std::max(
                most, lay_out(child, own_region ? small_column(child, "state") : region, own_region ? most : clocks));
        }
        return most;
    }

    void lay_out_memory(Id history) {
        const int parent = states_[history].parent;
        const int end = states_[history].kind == State::Kind::deep_history ? states_[parent].end : parent + 1;
        compilation_.count_work(states_[history].name.span, end - parent);
        for (int state = parent; state < end; ++state) {
            const auto [memory, is_new] = plan_.states[history].memory.try_emplace(plan_.states[state].active.column);
            if (is_new) memory->second = small_column(history, "memory of " + states_[state].name.text);
        }
    }

    Compilation& compilation_;
    Id table_;
    MachinePlan& plan_;
    const std::vector<State>& states_;
    std::string prefix_;
    std::vector<Id> clocks_;
};

}  // namespace

MachinePlan lay_out_machine(Compilation& compilation, Id table, Id machine, const std::string& prefix, Operand now) {
    MachinePlan plan{&compilation.scenario.machines[machine], machine, now};
    // State 0 is the machine itself.
    if (plan.machine->states.size() - 1 > limits::states) {
        compilation.error(plan.machine->name.span, fmt::format("more states than the limit of {}", limits::states));
        throw TooLarge{};
    }
    compilation.count_work(plan.machine->name.span, plan.machine->states.size());
    program::MachineLayout layout{.machine = machine, .clocks = MachineLayout(compilation, table, plan, prefix).run()};
    for (const MachinePlan::State& state : plan.states) layout.active.push_back(state.active);
    compilation.program.shapes[table].machines.push_back(std::move(layout));
    return plan;
}

}  // namespace cbp::compile
