#include "compile/generate/generate.hpp"
#include "compile/lower/outside.hpp"

namespace cbp::compile {
namespace {

using model::Builtin;

Lowering in_part(Compilation& compilation, const Plan& plan, const PartPlan& part) {
    return {compilation, {.role = Role::entity(), .plan = &plan, .owner = &plan, .part = &part}};
}

// A native component's code is the host's. `entry` is 0 for the update, and otherwise a command's place plus one.
void lower_own_code(Lowering& at, const syntax::Block& block, Id entry) {
    const PartPlan& part = *at.scope.part;
    const Id hosted = hosted_id(at.compilation, part.type->name.text);
    if (hosted == no_id) return lower_unit(at, block);
    at.when(at.running(), [&] {
        at.emit({.kind = Site::Kind::host,
                 .span = part.span,
                 .text = at.compilation.text(part.name()),
                 .id = hosted,
                 .detail = entry},
                last_locals(at, at.scope.locals.size()));
    });
}

void generate_code(Compilation& compilation, const Plan& plan, const PartPlan& part) {
    const model::Component& type = *part.type;
    Extras& extras = compilation.extras;
    const Temporarily suspect(extras.suspect, part.spare ? Extras::Key{plan.blueprint, &type} : extras.suspect);
    for (const model::Component::Command& command : type.commands) {
        Lowering at = in_part(compilation, plan, part);
        if (part.is(Builtin::none) || compilation.survey.pushed.contains(command.name.text)) {
            at.argument(Kind::entity);  // every message has a sender, which for a push is none
            for (const model::Argument& argument : command.arguments) {
                at.declare(argument.name, at.argument(compilation.type_named(argument.type)), "argument");
            }
            lower_own_code(at, command.body, static_cast<Id>(&command - type.commands.data()) + 1);
        }
        const Id block = at.finish(plan.name + " " + part.name() + "." + command.name.text);
        compilation.program.shapes[plan.table].parts[part.index].commands.push_back(block);
    }

    Lowering at = in_part(compilation, plan, part);
    at.when(at.holds(part.present), [&] { lower_own_code(at, type.update, 0); });
    const Id update = at.finish(plan.name + " " + part.name());
    // The engine empties a DialogueController's queue itself.
    const Id mailbox = part.is(Builtin::dialogue_controller) ? no_id : part.mailbox;
    if (plan.made && (update != no_id || mailbox != no_id)) {
        compilation.program.components[&type - compilation.scenario.components.data()].entries.push_back(
            {plan.table, update, mailbox});
    }
}

// While paused or talking, a Controller takes every key as up.
void generate_controller(Lowering& at, const PartPlan& part) {
    Compilation& compilation = at.compilation;
    const model::Attachment& keys = *part.attachment;
    Operand listening = at.number(1);
    for (const PartPlan& other : at.scope.plan->parts) {
        if (!other.is(Builtin::dialogue_controller)) continue;
        listening =
            at.both(listening, at.negation(at.both(at.holds(other.present), at.to_condition(other.word("talking")))));
    }
    const Operand never_paused = at.negation(at.to_condition(at.world_word(at.program().world.was_paused)));

    struct Key {
        Operand press, hold, release;
    };
    std::map<std::string, Key> edges;
    for (const auto* bindings : {&keys.release, &keys.press, &keys.hold}) {
        for (const model::KeyBinding& binding : *bindings) {
            if (edges.contains(binding.key.text)) continue;
            const Id id = compilation.key(binding.key.text);
            const program::Key key = at.program().keys[id];
            const Operand memory = part.word("_" + binding.key.text);
            const Operand was_down = at.to_condition(memory);
            const Operand pressed = at.to_condition(at.world_word(key.pressed));
            const Operand down = at.both(listening, at.either(pressed, at.to_condition(at.world_word(key.held))));
            const Operand came_up =
                at.negation(at.both(at.both(was_down, down), at.both(never_paused, at.negation(pressed))));
            edges[binding.key.text] = {at.both(down, came_up), down, at.both(was_down, came_up)};
            at.assign(memory, at.to_word(down));
        }
    }
    for (const auto& [bindings, edge] :
         {std::pair{&keys.release, &Key::release}, {&keys.press, &Key::press}, {&keys.hold, &Key::hold}}) {
        for (const model::KeyBinding& binding : *bindings)
            at.when(edges[binding.key.text].*edge, [&] { lower_statement(at, binding.send); });
    }
}

program::RendererPart describe_renderer(const Plan& plan, const PartPlan& part) {
    program::RendererPart renderer{.table = plan.table,
                                   .present = part.present,
                                   .material = part.word("material"),
                                   .on_screen = part.word("on_screen")};
    const PartPlan* transform = plan.first_part(Builtin::transform);
    const PartPlan* filter = plan.first_part(Builtin::mesh_filter);
    if (transform == nullptr || filter == nullptr) return renderer;
    renderer.complete = true;
    renderer.needs = {transform->present, filter->present};
    renderer.position = transform->vec("position");
    renderer.rotation = transform->vec("rotation");
    renderer.scale = transform->vec("scale");
    renderer.mesh = filter->word("_asset");
    if (const PartPlan* animation = plan.first_part(Builtin::animation)) {
        renderer.animated = animation->present;
        renderer.visible = animation->word("visible");
    }
    return renderer;
}

// Tells the engine where to find the fields of the components that it runs itself.
void describe_to_engine(Compilation& compilation, const Plan& plan, const PartPlan& part) {
    program::Program& program = compilation.program;
    if (part.is(Builtin::none)) return;
    const PartPlan* transform = plan.first_part(Builtin::transform);
    if (part.is(Builtin::collider)) {
        program.colliders.push_back({plan.table, part.index, compilation.site({.span = part.span}), transform->present,
                                     transform->vec("position"), part.vec("box"), part.word("radius"),
                                     part.word("sensor"), part.word("_with"), part.word("_touch"),
                                     part.word("_leave")});
    } else if (part.is(Builtin::camera)) {
        program.scenery.camera_kind = compilation.kind_with_part(Builtin::camera);
        program.scenery.cameras.push_back({plan.table,
                                           part.span,
                                           {part.present, transform->present},
                                           transform->vec("position"),
                                           part.vec("target"),
                                           part.vec("up"),
                                           part.word("fov"),
                                           part.word("aspect"),
                                           part.word("near"),
                                           part.word("far")});
    } else if (part.is(Builtin::mesh_renderer)) {
        program.scenery.renderer_kind = compilation.kind_with_part(Builtin::mesh_renderer);
        program.scenery.renderers.push_back(describe_renderer(plan, part));
        program.scenery.on_screen_is_read = compilation.survey.mentioned.contains("on_screen");
    } else if (part.is(Builtin::speaker)) {
        program.shapes[plan.table].speakers.push_back({part.index, part.word("dialogue")});
    }
}

}  // namespace

void generate_parts(Compilation& compilation, const Plan& plan) {
    compilation.program.components.resize(compilation.scenario.components.size());
    Lowering controllers = Lowering::of_entity(compilation, plan);
    for (const PartPlan& part : plan.parts) {
        generate_code(compilation, plan, part);
        if (plan.made) describe_to_engine(compilation, plan, part);
        if (!part.is(Builtin::controller) || part.attachment == nullptr) continue;
        controllers.when(controllers.both(controllers.running(), controllers.holds(part.present)),
                         [&] { generate_controller(controllers, part); });
    }
    const Id block = controllers.finish(plan.name + " controllers");
    if (plan.made && block != no_id) compilation.program.controllers.entries.push_back({plan.table, block});
}

void order_component_steps(Compilation& compilation) {
    program::Program& program = compilation.program;
    for (std::size_t type = 0; type < program.components.size(); ++type) {
        const Builtin builtin = compilation.scenario.components[type].builtin;
        if (builtin == Builtin::collider && !program.colliders.empty())
            program.components[type].native = program::Step::Native::colliders;
        if (builtin == Builtin::dialogue_controller && !program.talker_tables.empty())
            program.components[type].native = program::Step::Native::dialogue;
    }
    std::erase_if(program.components, [](const program::Step& step) {
        return step.entries.empty() && step.native == program::Step::Native::none;
    });
}

}  // namespace cbp::compile
