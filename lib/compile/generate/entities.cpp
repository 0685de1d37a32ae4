#include "compile/generate/generate.hpp"
#include "compile/generate/machine.hpp"

namespace cbp::compile {
namespace {

using Machines = std::deque<MachineCode>;

void take_command(Lowering& at, const std::string& name) {
    at.scope.locals.push_back({"sender", at.argument(Kind::entity)});
    const Id command = at.compilation.commands.at(name);
    if (command >= at.compilation.scenario.commands.size()) return;
    for (const model::Argument& argument : at.compilation.scenario.commands[command].arguments) {
        at.declare(argument.name, at.argument(at.compilation.type_named(argument.type)), "argument");
    }
}

// Every `when` is read first, then come all pushes, then all `do`s.
void react(Lowering& at, const std::string& command, const std::vector<const model::Reaction*>& reactions) {
    struct Match {
        const model::Reaction* reaction;
        Unit* unit;
        Operand holds;
    };
    std::vector<Match> matches;
    for (const model::Reaction* reaction : reactions) {
        Match& match = matches.emplace_back(Match{reaction, &at.new_unit(), at.number(1)});
        const Temporarily unit(at.unit, match.unit);
        if (at.compilation.options.explains) {
            match.holds = at.condition_variable(at.number(0));
            lower_rule(at, reaction->span, "reaction on " + command, {}, reaction->when.get(),
                       [&] { at.assign(match.holds, at.number(1)); });
        } else if (reaction->when) {
            match.holds = lower_condition(at, *reaction->when);
        }
    }
    for (const Match& match : matches)
        at.when(match.holds, [&] { lower_unit(at, *match.unit, match.reaction->pushes); });
    for (const Match& match : matches) {
        at.when(match.holds, [&] {
            at.cover(program::Probe::Kind::reaction, match.reaction->span, "on " + match.reaction->on.front().text);
            lower_unit(at, *match.unit, match.reaction->body);
        });
    }
}

void generate_handlers(Compilation& compilation, const Plan& plan, Machines& machines) {
    struct Listeners {
        std::vector<const model::Reaction*> reactions;
        std::vector<MachineCode*> machines;
    };
    std::map<Id, Listeners> listeners;
    for (const auto& reaction : plan.blueprint->reactions) {
        for (const syntax::Name& command : reaction->on) {
            auto& reactions = listeners[compilation.commands.at(command.text)].reactions;
            if (reactions.empty() || reactions.back() != reaction.get()) reactions.push_back(reaction.get());
        }
    }
    for (MachineCode& machine : machines) {
        for (const std::string& command : machine.commands())
            listeners[compilation.commands.at(command)].machines.push_back(&machine);
    }
    for (const auto& [command, its] : listeners) {
        const std::string name = compilation.program.commands[command].name;
        Lowering at = Lowering::of_entity(compilation, plan);
        take_command(at, name);
        react(at, name, its.reactions);
        for (MachineCode* machine : its.machines) machine->offer(at, name);
        const Id block = at.finish(plan.name + " on " + name);
        if (block != no_id) compilation.program.shapes[plan.table].handlers.push_back({command, block});
    }
}

}  // namespace

void generate_entity(Compilation& compilation, const Plan& plan) {
    program::Program& program = compilation.program;
    const auto add_to = [&](program::Step& step, const std::string& name, const std::function<void(Lowering&)>& build) {
        Lowering at = Lowering::of_entity(compilation, plan);
        build(at);
        const Id block = at.finish(plan.name + " " + name);
        if (block != no_id && plan.made) step.entries.push_back({plan.table, block});
    };
    Machines machines;
    for (const MachinePlan& machine : plan.machines)
        machines.emplace_back(compilation, Scope{Role::entity(), &plan, &plan}, machine);

    add_to(program.init, "init", [&](Lowering& at) {
        for (const auto& block : plan.blueprint->init) lower_unit(at, *block);
    });
    add_to(program.start, "start", [&](Lowering& at) {
        for (MachineCode& machine : machines) {
            machine.start(at);
            machine.check_all_states(at);
        }
    });
    add_to(program.update, "update", [&](Lowering& at) {
        for (MachineCode& machine : machines) machine.update(at);
    });
    generate_handlers(compilation, plan, machines);
    if (plan.made) program.handle.entries.push_back({plan.table, no_id, program.shapes[plan.table].mailbox});
}

}  // namespace cbp::compile
