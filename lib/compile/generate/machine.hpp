// The code that updates one machine and chooses its transitions.
#pragma once

#include <set>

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
    std::vector<std::string> commands() const;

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

    // A state's rules that wait for one command, or for none.
    struct Edges {
        std::vector<Edge> interrupts, transitions;
    };
    using EdgesByState = std::map<Id, Edges>;

    std::span<const Edge> matching(Id state, bool interrupts) const;
    std::vector<int> children_that_matter(Id state) const;
    void run_pass(Lowering& at, Pass pass);
    void test_shared_timers(Lowering& at);
    void visit(Lowering& at, Id state);
    void visit_children(Lowering& at, Id state);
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
    Index<EdgesByState> by_command_;
    EdgesByState unprompted_;  // those without `on`

    const EdgesByState* offered_ = nullptr;  // one of those
    Pass pass_;
    std::set<Id> matters_;  // to this pass: the state or a descendant has code
    std::vector<Choice> choices_;
    std::map<const model::Transition*, Operand> flags_;
    Operand any_chosen_, covered_until_;
};

}  // namespace cbp::compile
