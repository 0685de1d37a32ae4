// The functions that ask about entities, states, scenes, keys, time and grids.
#include <fmt/format.h>

#include "base/text.hpp"
#include "compile/lower/library.hpp"
#include "compile/lower/reference.hpp"
#include "syntax/encoding.hpp"

namespace cbp::compile {
namespace {

using program::Field;

Value boolean(Operand condition) { return {Kind::boolean, {condition}}; }

// An argument that is a name of something rather than a value. Empty after an error.
syntax::Name word_in(Lowering& at, const Expr& expr, std::string_view what) {
    if (expr.kind == Expr::Kind::name || expr.kind == Expr::Kind::text) return {expr.name.text, expr.span};
    if (expr.kind == Expr::Kind::number) return {number_text(expr.number), expr.span};
    if (expr.kind != Expr::Kind::invalid) at.error(expr.span, fmt::format("this must be the name of {}", what));
    return {};
}

using Guards = std::function<std::vector<Guard>(const Plan&)>;

Operand any_holds(Lowering& at, const std::vector<Guard>& guards, Id table = no_id) {
    Operand any = at.number(0);
    for (const Guard guard : guards) any = at.either(any, at.holds(guard, table));
    return any;
}

// Whether one of an entity's guards holds. The entity is the first of two arguments, or else the own one.
Value ask(Lowering& at, const Expr& call, Op op, const std::string& question, const Guards& guards) {
    const Reference subject = refer(at, *call.parts[0]);
    if (subject.own && subject.form == Reference::Form::value) return boolean(any_holds(at, guards(*at.scope.plan)));
    const Value entity = at.expect(load(at, subject), Kind::entity, call.parts[0]->span,
                                   fmt::format("the first argument of `{}`", call.name.text));
    if (const Plan* lone = lone_plan(at, entity)) return boolean(any_holds(at, guards(*lone), lone->table));
    const Id field = at.compilation.field(question, [&] {
        std::vector<Field::Place> places;
        for (const Plan& plan : at.compilation.plans) {
            for (const Guard guard : plan.made ? guards(plan) : std::vector<Guard>{})
                places.push_back({plan.table, guard});
        }
        return places;
    });
    const Id site = at.compilation.fault(at.visible(call.span), question, Site::Kind::read_fault);
    return boolean(at.mask_of({.op = op, .id = field, .site = site, .a = entity.word()}));
}

Value exists(Lowering& at, const Expr& call) {
    return boolean(compile::exists(at, lower_as(at, *call.parts[0], Kind::entity, "the argument of `exists`")));
}

Value is(Lowering& at, const Expr& call) {
    const syntax::Name kind = word_in(at, *call.parts[1], "a prefab or a tag");
    if (kind) at.compilation.check_kind(kind);
    return ask(at, call, Op::is, fmt::format("is({})", kind.text), [&](const Plan& plan) {
        return std::vector<Guard>(at.compilation.is_of_kind(plan, kind.text) ? 1 : 0);
    });
}

Value has(Lowering& at, const Expr& call) {
    Compilation& compilation = at.compilation;
    const syntax::Name name = word_in(at, *call.parts.back(), "a component");
    if (name && !compilation.components.contains(name.text) && !compilation.tables_with_part.contains(name.text)) {
        unknown_var(at, name, fmt::format("unknown component '{}'", name.text), keys_of(compilation.tables_with_part));
    }
    const auto guards = [&](const Plan& plan) {
        std::vector<Guard> found;
        for (const PartPlan* part : plan.parts_named(name.text)) found.push_back(part->present);
        return found;
    };
    if (call.parts.size() == 2) return ask(at, call, Op::has, fmt::format("has({})", name.text), guards);
    if (at.scope.role.who != Role::Who::entity)
        at.error(call.span, "no entity runs this code, so say whose: `has(NAME, Component)`");
    return boolean(any_holds(at, guards(*at.scope.plan)));
}

struct StateName {
    std::string machine;  // may be empty
    syntax::Name state;

    std::string text() const { return machine.empty() ? state.text : machine + "." + state.text; }

    std::vector<Guard> guards_in(const Owner& owner) const {
        std::vector<Guard> guards;
        for (const MachinePlan& plan : owner.machines) {
            const Id* id =
                machine.empty() || machine == plan.machine->name.text ? find_in(plan.by_name, state.text) : nullptr;
            if (id != nullptr) guards.push_back(plan.states[*id].active);
        }
        return guards;
    }
};

void report_state(Lowering& at, const StateName& name, const std::vector<const Owner*>& owners,
                  const std::string& whose) {
    std::vector<std::string> known;
    for (const Owner* owner : owners) {
        if (!name.guards_in(*owner).empty()) return;
    }
    for (const Owner* owner : owners) {
        for (const MachinePlan& plan : owner->machines) {
            for (const auto& [state, id] : plan.by_name)
                known.push_back(name.machine.empty() ? state : plan.machine->name.text + "." + state);
        }
    }
    std::string hint = did_you_mean(name.text(), known);
    if (hint.empty() && at.scope.role.who == Role::Who::world && whose == "no scene has")
        hint = "for an entity's, write `in_state(NAME, STATE)`";
    at.error(name.state.span, fmt::format("{} a state '{}'", whose, name.text()), hint);
}

Value in_state(Lowering& at, const Expr& call) {
    Compilation& compilation = at.compilation;
    const Expr& last = *call.parts.back();
    const bool qualified = last.kind == Expr::Kind::field && last.parts[0]->kind == Expr::Kind::name;
    const StateName name{qualified ? last.parts[0]->name.text : "",
                         qualified ? last.name : word_in(at, last, "a state")};
    if (!name.state) return at.unknown(Kind::boolean);

    std::vector<const Owner*> owners;
    if (call.parts.size() == 1 && at.scope.role.who == Role::Who::world) {
        const bool own = at.scope.scene != nullptr && !name.guards_in(*at.scope.scene).empty();
        Operand any = at.number(0);
        for (const ScenePlan& scene : compilation.scene_plans) {
            owners.push_back(&scene);
            if (!own || &scene == at.scope.scene) any = at.either(any, any_holds(at, name.guards_in(scene)));
        }
        report_state(at, name, owners, "no scene has");
        return boolean(any);
    }
    const bool is_by_name = call.parts.size() == 2 && call.parts[0]->kind == Expr::Kind::name &&
                            at.scope.locals.find(call.parts[0]->name.text) == nullptr;
    const Id* named = is_by_name ? find_in(compilation.name_ids, call.parts[0]->name.text) : nullptr;
    const bool is_plain =
        named != nullptr && !compilation.declarations[compilation.names[*named].declarations[0]].entity->count;
    if (call.parts.size() == 1 && !at.scope.plan->lenient) {
        report_state(at, name, {at.scope.plan}, fmt::format("'{}' does not have", at.scope.plan->name));
    } else if (is_plain) {
        for (const Id declaration : compilation.names[*named].declarations)
            owners.push_back(&compilation.plans[compilation.declarations[declaration].table]);
        report_state(at, name, owners, fmt::format("'{}' does not have", call.parts[0]->name.text));
    } else if (compilation.known_states.insert(name.text()).second) {
        for (const Plan& plan : compilation.plans) owners.push_back(&plan);
        report_state(at, name, owners, "no machine has");
    }
    if (call.parts.size() == 1) return boolean(any_holds(at, name.guards_in(*at.scope.plan)));
    return ask(at, call, Op::has, fmt::format("in_state({})", name.text()),
               [&](const Plan& plan) { return name.guards_in(plan); });
}

Value in_scene(Lowering& at, const Expr& call) {
    return boolean(is_in_scene(at, word_in(at, *call.parts[0], "a scene")));
}

template <Id program::Key::* column>
Value key(Lowering& at, const Expr& call) {
    const Id id = at.compilation.key(word_in(at, *call.parts[0], "a key").text);
    return boolean(at.world_word(at.program().keys[id].*column));
}

Value timer(Lowering& at, const Expr& call) {
    const Operand ticks = at.ticks_in(lower_number(at, *call.parts[0], "the argument of `timer`"));
    return {Kind::number, {at.arithmetic(Op::add, at.world_word(at.program().world.played), ticks)}};
}

Value done(Lowering& at, const Expr& call) {
    return boolean(at.compare(Op::less_equal, lower_number(at, *call.parts[0], "the argument of `done`"),
                              at.world_word(at.program().world.played)));
}

Value visits(Lowering& at, const Expr& call) {
    const syntax::Name node = word_in(at, *call.parts[0], "a node");
    const model::Dialogue* dialogue = at.scope.dialogue;
    if (dialogue == nullptr && !at.scope.plan->lenient) at.error(call.span, "`visits` can only be used in a dialogue");
    if (dialogue == nullptr || !node) return at.unknown(Kind::number);
    Names& names = at.compilation.node_names[dialogue];
    if (names.empty()) {
        for (const model::Node& one : dialogue->nodes) names.insert(one.name.text);
    }
    if (!names.contains(node.text)) {
        std::vector<std::string> known;
        known.reserve(dialogue->nodes.size());
        for (const model::Node& one : dialogue->nodes) known.push_back(one.name.text);
        at.error(node.span, fmt::format("the dialogue '{}' has no node '{}'", dialogue->name.text, node.text),
                 did_you_mean(node.text, known));
    }
    return {Kind::number, {visits_slot(at, node.text)}};
}

// In ticks, or -1 if the Animation does not list the clip.
Value clip_length(Lowering& at, const Expr& call) {
    const Value clip = lower(at, *call.parts[0]);
    const model::Attachment* attachment = at.scope.part->attachment;
    Operand length = at.number(-1);
    const Temporarily users_code(at.scope.part, static_cast<const PartPlan*>(nullptr));
    const Temporarily no_draws(at.scope.role.no_draws, std::string_view("the length of a clip"));
    for (const model::Variable& known :
         attachment != nullptr ? std::span(attachment->clips) : std::span<const model::Variable>()) {
        const Temporarily anchor(at.anchor, known.value->span);
        const Operand ticks =
            at.arithmetic(Op::max, at.ticks_in(lower_number(at, *known.value, "the length of a clip")), at.number(0));
        length = at.select(equal(at, clip, at.text(known.name.text)), ticks, length);
    }
    return {Kind::number, {length}};
}

template <Op op, Kind result>
Value on_grid(Lowering& at, const Expr& call) {
    const syntax::Name name = word_in(at, *call.parts[0], "a grid");
    const Id* grid = find_in(at.compilation.grids, name.text);
    if (name && grid == nullptr)
        at.error(name.span, fmt::format("unknown grid '{}'", name.text),
                 did_you_mean(name.text, keys_of(at.compilation.grids)));
    Instruction in{.op = op, .id = grid != nullptr ? *grid : 0};
    for (std::size_t place = 1; place < call.parts.size(); ++place) {
        const Expr& argument = *call.parts[place];
        const Value value = op == Op::grid_random_cell && place == 2
                                ? lower_as(at, argument, Kind::number, "the radius")
                                : position_of(at, argument);
        in.inputs.insert(in.inputs.end(), value.all().begin(), value.all().end());
    }
    if (op == Op::grid_random_cell) in.a = stream_for(at, call.name);
    Value value{result};
    for (unsigned part = 0; part < value.type.width(); ++part)
        value.words[part] = in.outputs.emplace_back(at.new_word());
    at.add(std::move(in));
    return value;
}

// The instruction gives the character's number.
Value cell(Lowering& at, const Expr& call) {
    const Operand code = on_grid<Op::grid_cell, Kind::number>(at, call).word();
    Value text = at.text("");
    const Id* grid = find_in(at.compilation.grids, call.parts[0]->name.text);
    if (grid == nullptr) return text;
    std::set<char32_t>& characters = at.compilation.grid_characters[*grid];
    if (characters.empty()) {
        for (const std::u32string& row : at.compilation.scenario.grids[*grid].rows)
            characters.insert(row.begin(), row.end());
    }
    for (const char32_t character : characters) {
        text.words[0] = at.select(at.compare(Op::equal, code, at.number(character)),
                                  at.text(syntax::to_utf8(character)).word(), text.word());
    }
    return text;
}

constexpr auto functions = std::to_array<LibraryFunction>({
    {"exists(entity)", Kind::boolean, 1, 1, exists, false},
    {"is(entity, KIND)", Kind::boolean, 2, 2, is, false},
    {"has(entity, Component)", Kind::boolean, 1, 2, has, false},
    {"in_state(entity, STATE)", Kind::boolean, 1, 2, in_state, false},
    {"in_scene(SCENE)", Kind::boolean, 1, 1, in_scene, false},
    {"held(KEY)", Kind::boolean, 1, 1, key<&program::Key::held>, false},
    {"pressed(KEY)", Kind::boolean, 1, 1, key<&program::Key::pressed>, false},
    {"timer(seconds)", Kind::number, 1, 1, timer, false},
    {"done(timer)", Kind::boolean, 1, 1, done, false},
    {"visits(NODE)", Kind::number, 1, 1, visits, false},
    {"_clip_length(clip)", Kind::number, 1, 1, clip_length, false},
    {"cell(GRID, point)", Kind::text, 2, 2, cell, false},
    {"solid(GRID, point)", Kind::boolean, 2, 2, on_grid<Op::grid_solid, Kind::boolean>, false},
    {"wrapped(GRID, point)", Kind::vec, 2, 2, on_grid<Op::grid_wrapped, Kind::vec>, false},
    {"clear(GRID, from, to)", Kind::boolean, 3, 3, on_grid<Op::grid_clear, Kind::boolean>, false},
    {"path_length(GRID, from, to)", Kind::number, 3, 3, on_grid<Op::grid_path_length, Kind::number>, false},
    {"path_step(GRID, from, to)", Kind::vec, 3, 3, on_grid<Op::grid_path_step, Kind::vec>, false},
    {"random_cell(GRID, point, radius)", Kind::vec, 3, 3, on_grid<Op::grid_random_cell, Kind::vec>, false},
});

}  // namespace

std::span<const LibraryFunction> world_functions() { return functions; }

Id scene_named(Lowering& at, const syntax::Name& name) {
    if (const Id* id = find_in(at.compilation.scenes, name.text)) return *id;
    if (name) unknown_name(at, name, fmt::format("unknown scene '{}'", name.text), keys_of(at.compilation.scenes));
    return 0;
}

Operand is_in_scene(Lowering& at, const syntax::Name& name) {
    const auto number = static_cast<std::uint16_t>(scene_named(at, name) + 1);
    const auto is_in = [&](Id column) {
        return at.holds({column, number, static_cast<std::uint16_t>(number + 1)}, program::world_table);
    };
    const Operand beneath = is_in(at.program().world.scene);
    return at.either(beneath, is_in(at.program().world.overlay));
}

Operand visits_slot(Lowering& at, const std::string& node) {
    return at.compilation.shared_slot(at.scope.plan->table,
                                      fmt::format("{}.{} (visits)", at.scope.dialogue->name.text, node));
}

}  // namespace cbp::compile
