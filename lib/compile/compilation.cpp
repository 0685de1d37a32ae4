#include "compile/compilation.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "base/limits.hpp"
#include "space/mesh.hpp"

namespace cbp::compile {
namespace {

template <class Item>
Index<Id> index_by_name(const std::vector<Item>& items) {
    Index<Id> index;
    for (Id id = 0; id < items.size(); ++id) index.emplace(items[id].name.text, id);
    return index;
}

template <class Item>
Index<const Item*> pointers_by_name(const std::vector<Item>& items) {
    Index<const Item*> index;
    for (const Item& item : items) index.emplace(item.name.text, &item);
    return index;
}

}  // namespace

Compilation::Compilation(const model::Scenario& model, Options chosen, const Sources& files, Diagnostics& reported)
    : scenario(model),
      options(std::move(chosen)),
      sources(files),
      diagnostics(&reported),
      functions(pointers_by_name(model.functions)),
      survey(model, functions, options.open),
      params(index_by_name(model.params)),
      tables(index_by_name(model.tables)),
      grids(index_by_name(model.grids)),
      prefabs(index_by_name(model.prefabs)),
      scenes(index_by_name(model.scenes)),
      components(pointers_by_name(model.components)),
      dialogues(pointers_by_name(model.dialogues)) {
    for (const model::Table& table : model.tables) rows.push_back(index_by_name(table.rows));
    filter_ids_.emplace(std::vector<std::string>{}, 0);
}

void Compilation::count_work(Span span, std::size_t amount) {
    // Each error may search all the names for a likely one. An open program learns from its errors what to leave out.
    if (!options.open && diagnostics->is_full(Severity::error)) throw TooLarge{};
    work += amount;
    if (work <= limits::instructions) return;
    error(span, fmt::format("the code is larger than the limit of {} operations", limits::instructions),
          "each use of a `define` or an action counts in full, and so does each shape that shares some code");
    throw TooLarge{};
}

void Compilation::forget_code() {
    diagnostics = nullptr;
    work = 0;
    units.clear();
    pending_makers.clear();
    pending_additions.clear();
    for (program::Shape& shape : program.shapes) {
        shape.slots.clear();
        shape.scripts.clear();
    }
}

const Plan* Compilation::spawned_plan(const std::string& prefab) const {
    const Id* table = find_in(prefab_tables, prefab);
    return table != nullptr && plans[*table].made ? &plans[*table] : nullptr;
}

Operand Compilation::text_constant(const std::string& words) {
    const Id id = text(words);
    return fragment != nullptr && id >= shared_texts ? late_constant(Kind::text, words, id) : word(id);
}

Operand Compilation::late_constant(Kind kind, const std::string& name, Word until_then) {
    for (const LateConstant& late : fragment->late) {
        if (late.kind == kind && late.name == name) return {Operand::Place::constant, 0, late.constant};
    }
    fragment->late.push_back({static_cast<Id>(program.constants.size()), kind, name});
    program.constants.push_back(until_then);
    return {Operand::Place::constant, 0, fragment->late.back().constant};
}

std::string Compilation::describe(Type type) const {
    switch (type.kind) {
    case Kind::number: return "a number";
    case Kind::boolean: return "a bool";
    case Kind::text: return "text";
    case Kind::vec: return "a vec";
    case Kind::entity: return "an entity";
    case Kind::row: return "a row of " + scenario.tables[type.table].name.text;
    default: return "a value";
    }
}

Type Compilation::type_named(const syntax::Name& name) const {
    static const std::map<std::string, Kind> builtin{{"number", Kind::number},
                                                     {"bool", Kind::boolean},
                                                     {"text", Kind::text},
                                                     {"vec", Kind::vec},
                                                     {"entity", Kind::entity}};
    if (const Kind* kind = find_in(builtin, name.text)) return *kind;
    if (const Id* table = find_in(tables, name.text)) return {Kind::row, *table};
    return {};
}

Id Compilation::key(const std::string& name) {
    const auto [found, is_new] = key_ids_.try_emplace(name, static_cast<Id>(program.keys.size()));
    if (!is_new) return found->second;
    const auto column = [&](std::string_view what) {
        return add_slot(program::world_table, fmt::format("key {} {}", name, what), Kind::number);
    };
    program.keys.push_back({name, column("held"), column("pressed"), column("release")});
    return found->second;
}

bool Compilation::is_of_kind(const Plan& plan, const std::string& kind) const {
    return plan.made &&
           std::ranges::find(plan.blueprint->kinds, kind, &syntax::Name::text) != plan.blueprint->kinds.end();
}

bool Compilation::check_kind(const syntax::Name& kind) const {
    if (survey.kinds.contains(kind.text)) return true;
    std::vector<std::string> known = keys_of(tables);
    known.insert(known.end(), survey.kinds.begin(), survey.kinds.end());
    std::string hint = did_you_mean(kind.text, known);
    if (name_ids.contains(kind.text))
        hint = fmt::format("'{}' names an entity; give it a tag, and use the tag", kind.text);
    error(kind.span, fmt::format("'{}' is not a prefab or a tag", kind.text), hint);
    return false;
}

Id Compilation::add_kind(const std::string& name, const std::function<std::vector<Id>()>& find_tables) {
    const auto [found, is_new] = kind_ids_.try_emplace(name, static_cast<Id>(program.kinds.size()));
    if (!is_new) return found->second;
    program::EntityKind& kind = program.kinds.emplace_back();
    kind.name = name;
    kind.tables = find_tables();
    for (const Id table : kind.tables) program.shapes[table].kinds.push_back(found->second);
    return found->second;
}

Id Compilation::kind(const std::string& name) {
    return add_kind(name, [&] { return tables_of_kind[name]; });
}

Id Compilation::kind_with_part(model::Builtin builtin) {
    return add_kind(fmt::format("with part {}", static_cast<int>(builtin)), [&] {
        std::vector<Id> with_part;
        for (const Plan& plan : plans) {
            if (plan.made && plan.first_part(builtin) != nullptr) with_part.push_back(plan.table);
        }
        return with_part;
    });
}

Id Compilation::filter(const std::vector<syntax::Name>& kinds) {
    std::vector<std::string> key;
    for (const syntax::Name& kind : kinds) {
        key.push_back(kind.text);
    }
    // An empty list admits nobody, unlike none at all.
    key.emplace_back();
    return filter_ids_.try_emplace(std::move(key), static_cast<Id>(filter_ids_.size())).first->second;
}

Id Compilation::mesh(const std::string& path, Span span) {
    // Code from outside is in no file, and names meshes as the scenario's main file would.
    const std::filesystem::path naming = sources.locate(fragment != nullptr ? scenario.span : span).path;
    const std::string full = (naming.parent_path() / path).lexically_normal().string();
    if (const Id* known = find_in(mesh_ids_, full)) return *known;
    auto loaded = space::load_mesh(full, options.read_file);
    if (const auto* failure = std::get_if<LoadError>(&loaded)) {
        error(span, failure->message);
        return no_id;
    }
    program.scenery.meshes.push_back(
        {text(path), std::make_shared<const space::Mesh>(std::get<space::Mesh>(std::move(loaded)))});
    return mesh_ids_[full] = static_cast<Id>(program.scenery.meshes.size() - 1);
}

Id Compilation::probe(program::Probe::Kind kind, Span span, const std::string& name) {
    const auto [found, is_new] = probe_ids_.try_emplace({kind, span, name}, static_cast<Id>(program.probes.size()));
    if (is_new) program.probes.push_back({kind, span, name});
    return found->second;
}

// A binding follows from the entities' names, so it is no slot.
Operand Compilation::binding(Id name, std::size_t number) {
    const auto [found, is_new] = names[name].bindings.try_emplace(number);
    if (is_new) found->second = add_column(program::world_table);
    return world_column(found->second);
}

Operand Compilation::shared_slot(Id table, const std::string& name) {
    const auto [found, is_new] = shared_slots_.try_emplace({table, name});
    if (is_new) found->second = add_slot(table, name, Kind::number);
    return table == program::world_table ? world_column(found->second) : Operand::column(found->second);
}

void Compilation::link() {
    for (const Name& name : names) {
        for (const Id id : name.declarations) {
            for (const auto& [number, column] : name.bindings) {
                if (number < declarations[id].count)
                    program.makers[declarations[id].maker].bindings.emplace_back(number, column);
            }
        }
    }
    program.filters.resize(filter_ids_.size());
    for (const auto& [kinds, id] : filter_ids_) {
        program.filters[id].resize(plans.size());
        for (const std::string& kind : kinds) {
            for (const Id table : tables_of_kind[kind]) program.filters[id][table] = true;
        }
    }

    std::unordered_set<Id> contested;
    for (const Unit& unit : units) {
        for (const Id id : unit.writes) {
            program::WorldWrite& write = program.world_writes[id];
            write.also_reads = unit.reads.contains(program.texts[write.name]);
            if (write.also_reads) contested.insert(write.name);
        }
    }
    for (program::WorldWrite& write : program.world_writes) write.may_race = contested.contains(write.name);
}

}  // namespace cbp::compile
