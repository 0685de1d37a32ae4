#include "compile/compile.hpp"

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "compile/generate/generate.hpp"
#include "compile/lower/constants.hpp"
#include "compile/passes/passes.hpp"
#include "compile/plan/planner.hpp"

namespace cbp::compile {
namespace {

constexpr double default_seconds = 60;

bool reads_the_trace(const model::Scenario& scenario) {
    return std::ranges::any_of(
               scenario.expectations,
               [](const model::Expectation& one) { return one.kind >= model::Expectation::Kind::sequence; }) ||
           std::ranges::any_of(scenario.metrics,
                               [](const model::Metric& one) { return one.kind == model::Metric::Kind::events; });
}

void settle_run(Compilation& compilation) {
    const model::Scenario& scenario = compilation.scenario;
    program::Program& program = compilation.program;
    program.name = scenario.name;
    program.traces = compilation.options.traces || reads_the_trace(scenario);
    program.can_pause = compilation.survey.pauses;
    program.can_switch_scenes = compilation.survey.switches_scenes;
    program.can_delay = compilation.survey.delays;
    if (scenario.seed) program.seed = constant_count(compilation, *scenario.seed, "seed", (std::uint64_t{1} << 53) - 1);

    const double seconds =
        scenario.duration ? constant_number(compilation, *scenario.duration, "the duration") : default_seconds;
    const double ticks = maths::ticks_to_wait(seconds, program.rate);
    if (seconds >= 0 && ticks <= static_cast<double>(limits::ticks)) {
        program.duration = static_cast<std::uint64_t>(ticks + 0.0);
    } else {
        compilation.error(scenario.duration ? scenario.duration->span : scenario.span,
                          fmt::format("the duration must be from 0 to the limit of {} ticks, but it is {}",
                                      limits::ticks, number_text(ticks)));
    }
}

// Code that no run executes is compiled too, for its errors, and thrown away.
void check_the_rest(Compilation& compilation) {
    const model::Scenario& scenario = compilation.scenario;
    Lowering explorer = Lowering::of_world(compilation, Role::world());
    for (const model::Explore::Move& move : scenario.explore.moves) {
        lower_unit(explorer, move.body);
        if (move.time) lower_setting(explorer, *move.time, "the time of a move");
    }
    explorer.scope.role = Role::observer("the goal");
    if (scenario.explore.goal) lower_condition(explorer, *scenario.explore.goal, "the goal");
    for (const model::Goal& goal : scenario.goals) {
        for (const ExprPtr& bound : {goal.is, goal.within, goal.min, goal.max}) {
            if (bound) lower_setting(explorer, *bound, "a goal's value");
        }
    }

    for (const model::Function& function : scenario.functions) {
        if (compilation.used_functions.contains(&function)) continue;
        Lowering at = Lowering::of_entity(compilation, compilation.plans.back());
        at.scope.role.alone = true;
        at.expanding.push_back(&function);
        for (const model::Argument& argument : function.arguments)
            at.scope.locals.push_back({argument.name.text, at.argument(compilation.type_named(argument.type))});
        lower_unit(at, function.body);
        at.scope.role.no_draws = "a `define`";
        if (function.value) lower(at, *function.value);
    }
}

void translate(Compilation& compilation) {
    plan_world(compilation);
    settle_constants(compilation);
    settle_run(compilation);
    InitialTypes types(compilation);
    plan_world_variables(compilation, types);
    plan_shapes(compilation, types);

    declare_makers(compilation);
    for (const Plan& plan : compilation.plans) {
        if (plan.table == program::world_table) continue;
        generate_entity(compilation, plan);
        generate_parts(compilation, plan);
        generate_dialogues(compilation, plan);
    }
    generate_talkers(compilation);
    order_component_steps(compilation);
    generate_scenes(compilation);
    generate_input(compilation);
    const bool nothing_watches = generate_checks(compilation);
    check_the_rest(compilation);
    generate_initial_values(compilation);
    if (compilation.diagnostics->has_errors()) return;

    compilation.link();
    add_shadows(compilation);
    const Passes& passes = compilation.options.passes;
    if (passes.neighbourhoods) add_neighbourhoods(compilation);
    compilation.program.rows_are_independent =
        passes.independent_rows && nothing_watches && rows_are_independent(compilation.program);
}

}  // namespace

std::optional<program::Program> compile(const model::Scenario& scenario, const Options& options, const Sources& sources,
                                        Diagnostics& diagnostics) {
    Compilation compilation(scenario, options, sources, diagnostics);
    try {
        translate(compilation);
    } catch (const TooLarge&) {
        return std::nullopt;
    }
    return diagnostics.has_errors() ? std::nullopt : std::optional(std::move(compilation.program));
}

}  // namespace cbp::compile
