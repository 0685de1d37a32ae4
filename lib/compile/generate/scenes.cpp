#include "compile/generate/generate.hpp"
#include "compile/generate/machine.hpp"

namespace cbp::compile {
namespace {

// One block for all scenes, of which each world runs its topmost one's part.
Id for_shown_scene(Compilation& compilation, Role role, const std::string& name,
                   const std::function<void(Lowering&, Id)>& build) {
    Lowering at = Lowering::of_world(compilation, role);
    at.add({.op = Op::dispatch, .a = Operand::column(compilation.program.world.shown)}, at.capture([&] {
        for (const ScenePlan& scene : compilation.scene_plans) {
            at.scope.owner = at.scope.scene = &scene;
            const auto number = static_cast<std::uint16_t>(scene.id + 1);
            at.add({.op = Op::arm, .low = number, .high = static_cast<std::uint16_t>(number + 1)},
                   at.capture([&] { build(at, scene.id); }));
        }
    }));
    return at.finish(name);
}

program::Scene generate_scene(Compilation& compilation, const ScenePlan& plan, std::deque<MachineCode>& machines) {
    const model::Scene& scene = compilation.scenario.scenes[plan.id];
    const std::string& name = scene.name.text;
    const auto block = [&](const std::string& what, const std::function<void(Lowering&)>& build) {
        Lowering at = Lowering::of_world(compilation, Role::world(), &plan);
        build(at);
        return at.finish(name + " " + what);
    };
    program::Scene result{name,
                          scene.name.span,
                          {},
                          compilation.add_slot(program::world_table, "scene " + name + " (starts)", Kind::number)};
    result.values = block("values", [&](Lowering& at) {
        at.assign(plan.clock, at.number(0));
        initialise(at, scene.vars, plan.vars);
    });
    result.init = block("init", [&](Lowering& at) {
        lower_unit(at, scene.init);
        for (MachineCode& machine : machines) {
            machine.start(at);
            machine.check_all_states(at);
        }
    });
    result.exit = block("exit", [&](Lowering& at) {
        lower_unit(at, scene.exit);
        for (const MachinePlan& machine : plan.machines) {
            for (const Id column : machine.small_columns) at.set_small(column, 0);
        }
    });
    return result;
}

}  // namespace

void generate_scenes(Compilation& compilation) {
    program::Program& program = compilation.program;
    const std::vector<model::Scene>& scenes = compilation.scenario.scenes;
    std::vector<std::deque<MachineCode>> machines(scenes.size());
    for (const ScenePlan& plan : compilation.scene_plans) {
        const Scope scope = Lowering::of_world(compilation, Role::world(), &plan).scope;
        for (const MachinePlan& machine : plan.machines) machines[plan.id].emplace_back(compilation, scope, machine);
        program.scenes.push_back(generate_scene(compilation, plan, machines[plan.id]));
    }
    for (const Declaration& declaration : compilation.declarations) {
        if (declaration.scene != no_id) program.scenes[declaration.scene].makers.push_back(declaration.maker);
    }

    program.scene_keys = for_shown_scene(compilation, Role::world(), "scene keys", [&](Lowering& at, Id scene) {
        for (const model::Scene::Key& key : scenes[scene].keys) {
            const Id id = compilation.key(key.key.text);
            at.when(at.to_condition(at.world_word(program.keys[id].pressed)), [&] { lower_unit(at, key.body); });
        }
    });
    program.scene_update = for_shown_scene(compilation, Role::world(), "scene update", [&](Lowering& at, Id scene) {
        const Operand is_open = at.negation(at.holds({program.world.overlay, 0, 1}));
        at.when(at.either(is_open, at.to_condition(at.world_word(program.world.playing))), [&] {
            at.assign(at.scope.scene->clock, at.arithmetic(Op::add, at.scope.scene->clock, at.number(1)));
            lower_unit(at, scenes[scene].update);
            for (MachineCode& machine : machines[scene]) machine.update(at);
        });
    });
    program.scene_render = for_shown_scene(compilation, Role::observer("`render`"), "scene render",
                                           [&](Lowering& at, Id scene) { lower_unit(at, scenes[scene].render); });
}

}  // namespace cbp::compile
