// The blocks that give new entities and components their initial values.
#include <fmt/format.h>

#include "compile/generate/generate.hpp"
#include "compile/lower/reference.hpp"
#include "compile/plan/initial_values.hpp"

namespace cbp::compile {
namespace {

struct Replacement {
    Operand applies;
    Value value;
};
using Given = std::map<const Variable*, Replacement>;

Given take_given(Lowering& at, const std::vector<Compilation::Given>& list) {
    Given given;
    Operand applies = at.number(1);
    for (const auto& [variable, type] : list) {
        const Value value = at.argument(type);
        if (variable == nullptr)
            applies = at.to_condition(value.word());
        else
            given[variable] = {applies, value};
    }
    return given;
}

void set_row(Lowering& at, const Variable& variable, std::size_t row, const Value& value) {
    for (unsigned part = 0; part < variable.type.width(); ++part) {
        const Operand word = variable.words[row * variable.type.width() + part];
        const bool is_own = word.place == Operand::Place::column || at.scope.role.who == Role::Who::world;
        if (is_own) at.assign(word, at.to_word(value.words[part]));
    }
}

void initialise_one(Lowering& at, const model::Variable& declared, const Variable& variable, const Given& given) {
    const std::size_t rows = variable.words.size() / variable.type.width();
    const auto found = given.find(&variable);
    for (std::size_t row = 0; row < rows; ++row) {
        const Expr& expr = row < declared.row_values.size() ? *declared.row_values[row] : *declared.value;
        Value value;
        // A value that is replaced is not evaluated, but it is still checked.
        Code code = at.capture([&] { value = lower(at, expr); });
        if (variable.type.kind == Kind::unknown && !at.compilation.diagnostics->has_errors() &&
            !at.scope.plan->lenient) {
            at.error(expr.span, fmt::format("cannot tell the type of '{}' from this value", declared.name.text),
                     "start it with a plain value, and assign this in `init`");
        }
        value = at.expect(value, variable.type, expr.span, fmt::format("'{}'", declared.name.text));
        at.when(found == given.end() ? at.number(1) : at.negation(found->second.applies), [&] {
            at.append(std::move(code));
            set_row(at, variable, row, value);
        });
        if (found != given.end())
            at.when(found->second.applies, [&] { set_row(at, variable, row, found->second.value); });
    }
    at.scope.unready.erase(&variable);
}

void initialise_part(Lowering& at, const PartPlan& part, const model::Attachment* attachment, const Given& given) {
    const std::vector<model::Variable> values = attachment != nullptr
                                                    ? attached_values(at.compilation, *part.type, *attachment)
                                                    : std::vector<model::Variable>{};
    for (const model::Variable& field : part.type->fields) {
        const model::Variable* own = find_variable(values, field.name.text);
        const bool by_default = own == nullptr || is_read_late(*part.type, *own);
        // The type's own values see its fields by their bare names; an entity's values see the entity's vars.
        const Temporarily inside(at.scope.part, by_default ? &part : nullptr);
        initialise_one(at, by_default ? field : *own, part.fields.at(field.name.text), given);
    }
    for (const auto& [name, field] : part.fields) {
        if (at.scope.unready.erase(&field) != 0) set_row(at, field, 0, at.unknown(field.type));
    }
    if (!part.present.always()) at.set_small(part.present.column, 1);
}

void mark_unready(Lowering& at, const Variables& variables) {
    for (const auto& [name, variable] : variables) at.scope.unready.insert(&variable);
}

template <class Test>
bool has_instruction(const Compilation& compilation, Id block, Test test) {
    bool found = false;
    if (block != no_id)
        for_each_instruction(compilation.drafts.at(block).code, [&](const Instruction& in) { found |= test(in); });
    return found;
}

Id finish(Lowering& at, const std::string& name, bool& reads_others) {
    const Id id = at.finish(name);
    if (id == no_id) return id;
    at.program().blocks[id].creates = true;
    reads_others = has_instruction(at.compilation, id, [](const Instruction& in) {
        return in.op == Op::read || in.op == Op::has || in.op == Op::is || in.op == Op::query || in.op == Op::host;
    });
    return id;
}

void initialise_entity(Lowering& at, const model::Blueprint& blueprint, const Given& given) {
    const Plan& plan = *at.scope.plan;
    at.scope.creating = true;
    mark_unready(at, plan.vars);
    for (const PartPlan& part : plan.parts) {
        if (part.starts_present) mark_unready(at, part.fields);
    }
    const auto initialise_parts = [&](bool transforms) {
        for (const PartPlan& part : plan.parts) {
            if (part.starts_present && part.is(model::Builtin::transform) == transforms) {
                initialise_part(at, part, attachment_in(blueprint, plan, part), given);
            }
        }
    };
    initialise_parts(true);
    for (const model::Variable& var : blueprint.vars) initialise_one(at, var, plan.vars.at(var.name.text), given);
    initialise_parts(false);
}

void generate_maker(Compilation& compilation, const Compilation::PendingMaker& pending, Id declaration) {
    Lowering at = Lowering::of_entity(compilation, compilation.plans[compilation.program.makers[pending.maker].table]);
    const Temporarily suspect(compilation.extras.suspect, {pending.blueprint, nullptr});
    at.scope.declaration = declaration;
    initialise_entity(at, *pending.blueprint, take_given(at, pending.given));
    program::Maker& maker = compilation.program.makers[pending.maker];
    maker.values = finish(at, maker.key, maker.reads_others);
}

void generate_addition(Compilation& compilation, const Compilation::PendingAddition& pending) {
    program::Change& change = compilation.program.changes[pending.change];
    Lowering at = Lowering::of_entity(compilation, compilation.plans[change.table]);
    const Temporarily suspect(compilation.extras.suspect, {at.scope.plan->blueprint, pending.part->type});
    at.scope.creating = true;
    mark_unready(at, pending.part->fields);
    initialise_part(at, *pending.part, nullptr, take_given(at, pending.given));
    change.values = finish(at, change.key, change.reads_others);
    change.can_fault =
        has_instruction(compilation, change.values, [](const Instruction& in) { return in.site != no_id; });
}

// A prefab's own values may all be replaced by those who use it. They are checked as if for a shape not yet known.
void check_prefab_values(Compilation& compilation) {
    for (const model::Prefab& prefab : compilation.scenario.prefabs) {
        if (compilation.prefab_tables.contains(prefab.name.text)) continue;
        Lowering at = Lowering::of_entity(compilation, compilation.plans.back());
        for (const model::Variable& var : prefab.blueprint.vars) lower(at, *var.value);
        for (const model::Attachment& attachment : prefab.blueprint.components) {
            for (const model::Variable& value : attachment.values) lower(at, *value.value);
        }
    }
}

void generate_setup(Compilation& compilation) {
    Lowering at = Lowering::of_world(compilation, Role::world());
    const program::WorldColumns& columns = compilation.program.world;
    at.assign(at.world_word(columns.playing), at.number(1));
    compilation.program.setup = at.finish("setup");

    Lowering values = Lowering::of_world(compilation, Role::world());
    values.scope.declaration = static_cast<Id>(compilation.declarations.size());
    initialise(values, compilation.scenario.world, compilation.world);
    compilation.program.world_values = finish(values, "world values", compilation.program.world_values_read_others);
}

}  // namespace

void initialise(Lowering& at, const std::vector<model::Variable>& declared, const Variables& variables) {
    const Temporarily creating(at.scope.creating, true);
    mark_unready(at, variables);
    for (const model::Variable& one : declared) initialise_one(at, one, variables.at(one.name.text), {});
}

void declare_makers(Compilation& compilation) {
    program::Program& program = compilation.program;
    std::size_t made = 0;
    for (Declaration& declaration : compilation.declarations) {
        const model::Entity& entity = *declaration.entity;
        const std::string scene =
            declaration.scene == no_id ? "" : " in " + compilation.scenario.scenes[declaration.scene].name.text;
        const syntax::Name& prefab = entity.blueprint.prefab;
        declaration.maker = static_cast<Id>(program.makers.size());
        program.makers.push_back({"entity " + entity.name.text + scene, entity.name.span, declaration.table,
                                  compilation.text(entity.name.text), compilation.text(prefab ? prefab.text : "-"),
                                  declaration.count, entity.count != nullptr});
        if (declaration.scene != no_id) continue;
        program.declared.push_back({declaration.maker});
        made += declaration.count;
        if (program.shapes[declaration.table].one_a_world)
            program.shapes[declaration.table].lone_serial = static_cast<Id>(made);
    }
    for (const model::Grid& grid : compilation.scenario.grids) {
        for (const model::Grid::Placement& placement : grid.placements) {
            const model::Prefab& prefab = compilation.scenario.prefabs[placement.prefab];
            const Plan& plan = compilation.plans[compilation.prefab_tables.at(prefab.name.text)];
            const PartPlan* transform = plan.first_part(model::Builtin::transform);
            if (transform == nullptr) {
                compilation.error(placement.span, fmt::format("'{}' cannot be placed, as it has a var named 'position'",
                                                              prefab.name.text));
                continue;
            }
            const Id maker = spawn_maker(compilation, prefab, "Transform.position",
                                         {{&transform->fields.at("position"), Kind::vec}});
            program.declared.push_back({maker, {program::to_word(placement.x), 0, program::to_word(placement.z)}});
        }
    }
}

void generate_initial_values(Compilation& compilation) {
    for (Id id = 0; id < compilation.declarations.size(); ++id) {
        const Declaration& declaration = compilation.declarations[id];
        generate_maker(compilation, {declaration.maker, &declaration.entity->blueprint}, id);
    }
    for (const Compilation::PendingMaker& pending : compilation.pending_makers)
        generate_maker(compilation, pending, no_id);
    for (const Compilation::PendingAddition& pending : compilation.pending_additions)
        generate_addition(compilation, pending);
    for (const Plan& plan : compilation.plans) {
        if (plan.made || plan.blueprint == nullptr) continue;
        Lowering at = Lowering::of_entity(compilation, plan);
        initialise_entity(at, *plan.blueprint, {});
    }
    check_prefab_values(compilation);
    generate_setup(compilation);
}

}  // namespace cbp::compile
