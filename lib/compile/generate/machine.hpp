// The code that updates one machine and chooses its transitions.
#pragma once

#include "compile/generate/microstep.hpp"

namespace cbp::compile {

class MachineCode {
public:
    MachineCode(Compilation& compilation, const Scope& scope, const MachinePlan& plan);

    void start(Lowering& at);
    // The active states' `update` blocks, and then one microstep of the transitions without `on`.
    void update(Lowering& at);
    void offer(Lowering& at, const std::string& command);
    // Compiles the states that nothing leads to, for their errors.
    void check_all_states(Lowering& at);

    // Those that its transitions wait for.
    Names commands() const;

private:
    using Kind = model::State::Kind;

    // In a machine with parallel regions, all transitions are chosen before any is taken.
    struct Choice {
        Edge edge;
        Unit* unit = nullptr;
        Operand chosen;
        bool interrupt = false;
    };
    struct Pass {
        bool updates = false;
        bool interrupts = false;
        bool transitions = false;
    };

    std::vector<Edge> matching(Id state, bool interrupts) const;
    void run_pass(Lowering& at, Pass pass);
    void test_shared_timers(Lowering& at);
    void visit(Lowering& at, Id state);
    void visit_regions(Lowering& at, Id state);
    void try_edge(Lowering& at, const Edge& edge, bool interrupt);
    void choose(Lowering& at, const Edge& edge, Unit& unit, bool interrupt);
    void run_body(Lowering& at, const Edge& edge, Unit& unit);
    void microstep(Lowering& at);
    void take_chosen(Lowering& at);
    std::string describe(const Edge& edge) const;

    Microsteps steps_;
    const std::vector<model::State>& states_;
    bool has_regions_ = false;

    std::string command_;  // empty for the transitions without `on`
    Pass pass_;
    std::vector<bool> matters_;  // to this pass: the state or a descendant has code
    std::vector<Choice> choices_;
    std::map<const model::Transition*, Operand> flags_;
    Operand any_chosen_, covered_until_;
};

}  // namespace cbp::compile
