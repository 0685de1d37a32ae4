#include <fmt/format.h>

#include "compile/lower/library.hpp"
#include "compile/plan/initial_values.hpp"
#include "compile/plan/planner.hpp"

namespace cbp::compile {
namespace {

using program::world_table;

// Only a pause, or code that runs before the played ticks are counted, can tell them from the ticks.
bool has_one_clock(const Compilation& compilation) {
    return compilation.options.is_compact() && !compilation.survey.pauses && compilation.scenario.scenes.empty() &&
           compilation.scenario.input.empty();
}

void plan_clock(Compilation& compilation) {
    std::vector<program::Slot>& slots = compilation.program.shapes[world_table].slots;
    // What this program never sets is a constant, and the engine reads it from one column of zeros.
    std::array<Id, 2> zeros{no_id, no_id};
    const auto column = [&](program::Width width, const char* name, bool is_set, Type type = Kind::number) {
        if (is_set || !compilation.options.is_compact())
            return width == program::Width::word ? compilation.add_slot(world_table, name, type)
                                                 : compilation.add_small_slot(world_table, name);
        slots.push_back({name, type, {}, {compilation.number(0)}});
        Id& shared = zeros[static_cast<std::size_t>(width)];
        return shared = shared == no_id ? compilation.add_column(world_table, width) : shared;
    };
    const auto word = [&](const char* name, bool is_set = true, Type type = Kind::number) {
        return column(program::Width::word, name, is_set, type);
    };
    const bool has_scenes = !compilation.scenario.scenes.empty();
    const bool has_input = !compilation.scenario.input.empty();
    const auto small = [&](const char* name) { return column(program::Width::small, name, has_scenes); };
    compilation.program.shapes[world_table].random = word("(random)", true, Kind::bits);
    const Id tick = word("(tick)");
    if (has_one_clock(compilation)) slots.push_back({"(played)", Kind::number, {}, {Operand::column(tick)}});
    compilation.program.world = {
        .tick = tick,
        .played = has_one_clock(compilation) ? tick : word("(played)"),
        .paused = word("(paused)", compilation.survey.pauses),
        .playing = word("(playing)"),
        .was_paused = word("(was paused)", compilation.survey.pauses),
        .quitting = word("(quitting)", compilation.survey.quits),
        .next_serial = word("(entities made)"),
        .scene = small("(scene)"),
        .overlay = small("(open scene)"),
        .shown = small("(shown scene)"),
        .wanted_scene = small("(wanted scene)"),
        .wanted_overlay = small("(wanted open scene)"),
        .input_step = word("(input step)", has_input),
        .input_due = word("(input due)", has_input),
        .input_deadline = word("(input deadline)", has_input),
        .input_talk = word("(input talk)", has_input, Kind::entity),
        .input_choice = word("(input choice)", has_input),
    };
}

void add_command(Compilation& compilation, program::Command command) {
    const auto id = static_cast<Id>(compilation.program.commands.size());
    if (!compilation.commands.emplace(command.name, id).second) return;
    for (const Type type : command.arguments) command.width += type.width();
    command.site = compilation.site({.kind = Site::Kind::command, .id = id});
    compilation.program.commands.push_back(std::move(command));
}

void plan_commands(Compilation& compilation) {
    for (const model::Command& declared : compilation.scenario.commands) {
        program::Command command{declared.name.text};
        for (const model::Argument& argument : declared.arguments)
            command.arguments.push_back(compilation.type_named(argument.type));
        add_command(compilation, std::move(command));
    }
    for (const std::string& name : compilation.survey.handled) add_command(compilation, {name});
}

void declare(Compilation& compilation, const std::vector<model::Entity>& entities, Id scene) {
    for (const model::Entity& entity : entities) {
        const auto [found, is_new] =
            compilation.name_ids.try_emplace(entity.name.text, static_cast<Id>(compilation.names.size()));
        if (is_new) compilation.names.push_back({entity.name.text});
        compilation.names[found->second].declarations.push_back(static_cast<Id>(compilation.declarations.size()));
        compilation.declarations.push_back({&entity, scene});
        if (!entity.count && compilation.params.contains(entity.name.text)) {
            compilation.error(entity.name.span,
                              fmt::format("the entity '{}' would hide the param of that name", entity.name.text),
                              "rename one of them");
        }
    }
}

// Filters and meshes are numbered as they are first met. That must not depend on how passes arrange the tables.
void number_filters_and_meshes(Compilation& compilation) {
    for (const model::Blueprint* blueprint : compilation.survey.blueprints) {
        for (const model::Attachment& attachment : blueprint->components) {
            attached_values(compilation, compilation.scenario.components[attachment.type], attachment);
        }
    }
    for (const Statement* add : compilation.survey.additions) {
        if (const auto* type = find_in(compilation.components, add->name.text)) {
            attached_values(compilation, **type, attachment_of(compilation, **type, *add));
        }
    }
}

}  // namespace

void check_not_hiding(Compilation& compilation, const syntax::Name& name, std::string_view what) {
    const auto is_plain = [&](Id declaration) { return !compilation.declarations[declaration].entity->count; };
    const Id* entity = find_in(compilation.name_ids, name.text);
    const auto* function = find_in(compilation.functions, name.text);
    std::string_view hidden;
    if (compilation.params.contains(name.text))
        hidden = "the param";
    else if (entity != nullptr && std::ranges::any_of(compilation.names[*entity].declarations, is_plain))
        hidden = "the entity";
    else if (function != nullptr && (*function)->value && (*function)->arguments.empty())
        hidden = "the `define`";
    else if (is_builtin_name(name.text))
        hidden = "the built-in value";
    else
        return;
    compilation.error(name.span, fmt::format("the {} '{}' would hide {} of that name", what, name.text, hidden),
                      "rename one of them");
}

void plan_world(Compilation& compilation) {
    const model::Scenario& scenario = compilation.scenario;
    program::Program& program = compilation.program;
    program.shapes.push_back({.name = "world", .one_a_world = true});
    compilation.plans.emplace_back().name = "the world";
    plan_clock(compilation);
    for (std::size_t param = 0; param < compilation.options.varying.size(); ++param) {
        program.varying_params.push_back(compilation.add_column(world_table));
    }
    plan_commands(compilation);

    for (const model::Table& table : scenario.tables) {
        program::Enumeration& enumeration = program.enumerations.emplace_back(program::Enumeration{table.name.text});
        for (const model::Table::Row& row : table.rows) enumeration.rows.push_back(row.name.text);
    }
    for (const model::Grid& grid : scenario.grids)
        program.grids.emplace_back(grid.rows, grid.solid, grid.wrap_x, grid.wrap_z);
    for (const model::Machine& machine : scenario.machines) {
        program::Machine& names = program.machines.emplace_back(program::Machine{machine.name.text});
        for (const model::State& state : machine.states)
            names.states.push_back({state.name.text, state.kind == model::State::Kind::leaf});
    }

    declare(compilation, scenario.entities, no_id);
    for (Id scene = 0; scene < scenario.scenes.size(); ++scene)
        declare(compilation, scenario.scenes[scene].entities, scene);
    number_filters_and_meshes(compilation);
    // Keys that come up in the same tick do so in this order.
    for (const model::InputStep& step : scenario.input) {
        for (const syntax::Name& key : step.holds) compilation.key(key.text);
        for (const syntax::Name& key : step.presses) compilation.key(key.text);
    }
}

void plan_world_variables(Compilation& compilation, InitialTypes& types) {
    const model::Scenario& scenario = compilation.scenario;
    for (const model::Variable& declared : scenario.world) {
        Variable variable =
            lay_out_variable(compilation, world_table, "world." + declared.name.text, declared, types.of(declared, {}));
        for (Operand& word : variable.words) word = Compilation::world_column(word.index);
        compilation.world.emplace(declared.name.text, std::move(variable));
    }
    for (const model::Scene& scene : scenario.scenes) {
        ScenePlan& plan = compilation.scene_plans.emplace_back();
        plan.id = static_cast<Id>(compilation.scene_plans.size() - 1);
        const std::string prefix = "scene " + scene.name.text + " ";
        plan.clock = Compilation::world_column(compilation.add_slot(world_table, prefix + "(clock)", Kind::number));
        for (const model::Variable& declared : scene.vars) {
            check_not_hiding(compilation, declared.name, "var");
            plan.vars.emplace(declared.name.text,
                              lay_out_variable(compilation, world_table, prefix + declared.name.text, declared,
                                               types.of(declared, {&scene.vars})));
        }
        for (const int machine : scene.machines) {
            plan.machines.push_back(lay_out_machine(compilation, world_table, machine, prefix, plan.clock));
        }
    }
}

}  // namespace cbp::compile
