#include "compile/compile.hpp"

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "compile/generate/generate.hpp"
#include "compile/lower/constants.hpp"
#include "compile/lower/outside.hpp"
#include "compile/passes/passes.hpp"
#include "compile/plan/planner.hpp"

namespace cbp::compile {
namespace {

constexpr double default_seconds = 60;
constexpr int most_open_rounds = 8;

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
    program.can_destroy = compilation.survey.destroys;
    if (scenario.seed) program.seed = constant_count(compilation, *scenario.seed, "seed", (std::uint64_t{1} << 53) - 1);

    const double seconds =
        scenario.duration ? constant_number(compilation, *scenario.duration, "the duration") : default_seconds;
    const auto& chosen = compilation.options.ticks;
    const double ticks = chosen ? static_cast<double>(*chosen) : maths::ticks_to_wait(seconds, program.rate);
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
    if (compilation.options.open) declare_outside(compilation);
    for (const Plan& plan : compilation.plans) {
        if (plan.table == program::world_table) continue;
        const Temporarily suspect(compilation.extras.suspect, {plan.blueprint, nullptr});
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
    const Passes& passes = compilation.options.passes;
    if (passes.constant_fields) drop_zero_axes(compilation);
    compilation.assemble_drafts(passes.fusion);
    if (!compilation.options.hosted.empty()) mark_calls_to_host(compilation.program);
    const bool compact = compilation.options.is_compact();
    if (compact && compilation.options.outcome_only) shorten_clocks(compilation);
    if (compact) add_narrow_copies(compilation);
    add_shadows(compilation);
    if (compact) keep_shadows(compilation);
    if (passes.neighbourhoods) add_neighbourhoods(compilation, compilation.options.open);
    compilation.program.rows_are_independent =
        passes.independent_rows && nothing_watches && rows_are_independent(compilation.program);
    compilation.program.has_fixed_cast =
        compact && compilation.options.outcome_only && has_fixed_cast(compilation.program);
}

bool succeeds(Compilation& compilation) {
    try {
        translate(compilation);
    } catch (const TooLarge&) {
        return false;
    }
    return !compilation.diagnostics->has_errors();
}

// Not every component's code fits every shape, nor can every prefab stand alone. The only way to know is to compile
// them, so this tries all, and then again without those that had errors.
std::shared_ptr<Compilation> compile_open(const model::Scenario& scenario, Options options, const Sources& sources,
                                          Diagnostics& diagnostics) {
    options.open = true;
    options.passes.constant_fields = false;
    Extras extras;
    for (int round = 1;; ++round) {
        Diagnostics trial;
        auto compilation = std::make_shared<Compilation>(scenario, options, sources, trial);
        compilation->extras = extras;
        const bool impersonates = compilation->survey.impersonates;
        const bool succeeded = succeeds(*compilation);
        const bool too_large = compilation->work > limits::instructions;
        if (!succeeded && extras.wanted) {
            const bool learned = compilation->extras.refused != extras.refused;
            extras.refused = compilation->extras.refused;
            extras.wanted = learned && !too_large && round < most_open_rounds;
            // An error that no extra explains may be in an `as` step, which without the extras would only have more.
            if (learned || too_large || !impersonates) continue;
        }
        if (succeeded && !impersonates) return compilation;
        for (const Diagnostic& diagnostic : trial.sorted()) diagnostics.add(diagnostic);
        return succeeded ? compilation : nullptr;
    }
}

}  // namespace

std::optional<program::Program> compile(const model::Scenario& scenario, const Options& options, const Sources& sources,
                                        Diagnostics& diagnostics, std::shared_ptr<const Compilation>* opened) {
    // What is an error is decided sealed, so that every command takes the same scenarios. One with `as` is always open,
    // as the rest of its code may rely on what those steps add.
    Options sealed_options = options;
    sealed_options.open = false;
    Compilation sealed(scenario, sealed_options, sources, diagnostics);
    if (!sealed.survey.impersonates || diagnostics.has_errors()) {
        if (!succeeds(sealed)) return std::nullopt;
        if (!options.open) return std::move(sealed.program);
    }

    const std::shared_ptr<Compilation> open = compile_open(scenario, options, sources, diagnostics);
    if (!open) return std::nullopt;
    std::vector<program::Block> blocks = std::exchange(open->program.blocks, {});
    program::Program program = open->program;
    program.blocks = std::move(blocks);
    open->forget_code();
    if (opened != nullptr) *opened = open;
    return program;
}

}  // namespace cbp::compile
