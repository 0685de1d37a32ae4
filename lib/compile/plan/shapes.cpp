// Sorts prefabs and entities into shapes: those that differ only in their initial values share a table.
#include <fmt/format.h>

#include "base/limits.hpp"
#include "compile/lower/constants.hpp"
#include "compile/plan/initial_values.hpp"
#include "compile/plan/planner.hpp"

namespace cbp::compile {
namespace {

// With more lookalikes than this, running them together beats giving each a table.
constexpr std::size_t most_lone_lookalikes = 4;

std::string key_of(Compilation& compilation, InitialTypes& types, const model::Blueprint& blueprint) {
    std::string key;
    const auto add = [&](const auto&... parts) { ((key += fmt::format("{} ", parts)), ...); };
    for (const syntax::Name& kind : blueprint.kinds) add(kind.text);
    for (const model::Variable& var : blueprint.vars) {
        const Type type = types.of(var, {&blueprint.vars});
        add("var", var.name.text, var.per.text, static_cast<int>(type.kind), type.table);
    }
    for (const model::Attachment& attachment : blueprint.components) {
        add("part", attachment.type, attachment.id.text);
        for (const model::Variable& clip : attachment.clips) add(clip.name.text, fmt::ptr(clip.value.get()));
        for (const auto* bindings : {&attachment.press, &attachment.hold, &attachment.release}) {
            add("keys");
            for (const model::KeyBinding& binding : *bindings)
                add(binding.key.text, binding.send.span.file, binding.send.span.begin);
        }
        for (const model::Variable& value : attachment.values) {
            if (is_read_late(compilation.scenario.components[attachment.type], value)) add(fmt::ptr(value.value.get()));
            if (value.name.text == "dialogue") add(dialogue_named_by(*value.value));
        }
    }
    for (const int machine : blueprint.machines) add("machine", machine);
    for (const auto& block : blueprint.init) add(fmt::ptr(block.get()));
    for (const auto& reaction : blueprint.reactions) add(fmt::ptr(reaction.get()));
    return key;
}

class Sorter {
public:
    Sorter(Compilation& compilation, InitialTypes& types) : compilation_(compilation), types_(types) {}

    void run() {
        sort_declarations();
        sort_prefabs();
        for (Id table = 1; table < compilation_.plans.size(); ++table) {
            lay_out(compilation_, types_, compilation_.plans[table], positioned_.contains(table));
        }
        plan_leftovers();
    }

private:
    Plan& new_plan(const syntax::Name& name, const model::Blueprint& blueprint) {
        if (compilation_.plans.size() > limits::shapes && &blueprint != &compilation_.leftovers) {
            compilation_.error(name.span,
                               fmt::format("more different shapes of entity than the limit of {}", limits::shapes),
                               "entities share a shape if they come from one prefab and differ only in their values");
            throw TooLarge{};
        }
        compilation_.program.shapes.push_back({.name = name.text});
        Plan& plan = compilation_.plans.emplace_back();
        plan.table = static_cast<Id>(compilation_.plans.size() - 1);
        plan.name = name.text;
        plan.blueprint = &blueprint;
        return plan;
    }

    Id join(const std::string& key, const syntax::Name& name, const model::Blueprint& blueprint) {
        const auto [found, is_new] = tables_.try_emplace(key);
        if (is_new) {
            found->second = new_plan(name, blueprint).table;
            for (const syntax::Name& kind : blueprint.kinds)
                compilation_.tables_of_kind[kind.text].push_back(found->second);
        }
        Plan& plan = compilation_.plans[found->second];
        plan.users.push_back(&blueprint);
        plan.made = true;
        for (const syntax::Name& kind : blueprint.kinds) used_kinds_.insert(kind.text);
        return plan.table;
    }

    void sort_declarations() {
        std::vector<std::string> keys;
        Index<std::size_t> lookalikes;
        for (Declaration& declaration : compilation_.declarations) {
            const model::Entity& entity = *declaration.entity;
            if (entity.count)
                declaration.count = constant_count(compilation_, *entity.count, "count", limits::entities);
            keys.push_back(key_of(compilation_, types_, entity.blueprint));
            lookalikes[keys.back()] += entity.count ? 0 : 1;
        }
        for (std::size_t at = 0; at < keys.size(); ++at) {
            Declaration& declaration = compilation_.declarations[at];
            const model::Entity& entity = *declaration.entity;
            const bool lone = compilation_.options.passes.own_tables && declaration.scene == no_id && !entity.count &&
                              lookalikes[keys[at]] <= most_lone_lookalikes;
            declaration.table = join(lone ? "lone " + entity.name.text : keys[at], entity.name, entity.blueprint);
            compilation_.program.shapes[declaration.table].one_a_world = lone;
        }
    }

    void sort_prefabs() {
        const std::vector<model::Prefab>& prefabs = compilation_.scenario.prefabs;
        Names bases;
        for (const model::Prefab& prefab : prefabs) {
            for (const syntax::Name& kind : prefab.blueprint.kinds) {
                if (kind.text != prefab.name.text) bases.insert(kind.text);
            }
        }
        Names declared;
        for (const Declaration& declaration : compilation_.declarations)
            declared.insert(declaration.entity->blueprint.prefab.text);
        for (const model::Prefab& prefab : prefabs) {
            const bool is_extra = compilation_.allows_extra({&prefab.blueprint, nullptr}) &&
                                  (declared.contains(prefab.name.text) || !bases.contains(prefab.name.text));
            if (!is_extra && !compilation_.survey.spawned.contains(prefab.name.text)) continue;
            const bool gains_transform = compilation_.survey.positioned.contains(prefab.name.text) &&
                                         !has_transform(prefab.blueprint) &&
                                         find_variable(prefab.blueprint.vars, "position") == nullptr;
            const std::string key = key_of(compilation_, types_, prefab.blueprint) + (gains_transform ? "placed" : "");
            const Id table = compilation_.prefab_tables[prefab.name.text] = join(key, prefab.name, prefab.blueprint);
            if (gains_transform) positioned_.insert(table);
        }
        // What is never made is still checked. A base may rely on what others add to it, and is checked through them.
        for (const model::Prefab& prefab : prefabs) {
            if (compilation_.prefab_tables.contains(prefab.name.text)) continue;
            if (used_kinds_.contains(prefab.name.text) || bases.contains(prefab.name.text)) continue;
            Plan& plan = new_plan(prefab.name, prefab.blueprint);
            plan.users.push_back(&prefab.blueprint);
            compilation_.prefab_tables[prefab.name.text] = plan.table;
        }
    }

    bool has_transform(const model::Blueprint& blueprint) const {
        return std::ranges::any_of(blueprint.components, [&](const model::Attachment& attachment) {
            return compilation_.scenario.components[attachment.type].builtin == model::Builtin::transform;
        });
    }

    // One more shape holds the machines, components and dialogues that nothing uses.
    void plan_leftovers() {
        const model::Scenario& scenario = compilation_.scenario;
        std::unordered_set<const void*> used;
        const auto use_machines = [&](const Owner& owner) {
            for (const MachinePlan& machine : owner.machines) used.insert(machine.machine);
        };
        for (const ScenePlan& scene : compilation_.scene_plans) use_machines(scene);
        for (const Plan& plan : compilation_.plans) {
            use_machines(plan);
            for (const PartPlan& part : plan.parts) used.insert(part.type);
            used.insert(plan.dialogues.begin(), plan.dialogues.end());
        }

        model::Blueprint& blueprint = compilation_.leftovers;
        for (int machine = 0; machine < std::ssize(scenario.machines); ++machine) {
            if (!used.contains(&scenario.machines[machine])) blueprint.machines.push_back(machine);
        }
        for (int type = 0; type < std::ssize(scenario.components); ++type) {
            const model::Component& component = scenario.components[type];
            if (component.builtin == model::Builtin::none && !used.contains(&component)) {
                blueprint.components.push_back({.type = type, .span = component.name.span});
            }
        }
        Plan& plan = new_plan({"unused code", scenario.span}, blueprint);
        plan.lenient = true;
        plan.users.push_back(&blueprint);
        for (const model::Dialogue& dialogue : scenario.dialogues) {
            if (!used.contains(&dialogue)) plan.dialogues.push_back(&dialogue);
        }
        lay_out(compilation_, types_, plan, false);
    }

    Compilation& compilation_;
    InitialTypes& types_;
    Index<Id> tables_;
    Names used_kinds_;
    std::set<Id> positioned_;
};

}  // namespace

void plan_shapes(Compilation& compilation, InitialTypes& types) { Sorter(compilation, types).run(); }

}  // namespace cbp::compile
