// What all parts of the compiler share.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <unordered_map>

#include "compile/fragment.hpp"
#include "compile/plan/plan.hpp"
#include "compile/plan/survey.hpp"

namespace cbp::compile {

using syntax::Expr;
using syntax::ExprPtr;
using syntax::Statement;

// The result of an expression. A bool's one operand is a condition or a word.
struct Value {
    Type type;
    std::array<Operand, 3> words{};
    Id named = no_id;  // the Name, if it is certainly that entity

    Operand word() const { return words[0]; }
    std::span<const Operand> all() const { return std::span(words).first(type.width()); }
    bool is_constant() const { return std::ranges::all_of(all(), &Operand::is_constant); }
};

// A transition, a reaction or a block, as the rules for `world` variables see it.
struct Unit {
    Names reads;
    std::vector<Id> writes;  // in Program::world_writes
};

// The scenario is past a limit, or has more errors than will be shown, and an error says so.
struct TooLarge {};

template <class Item>
using Index = std::unordered_map<std::string, Item>;

template <class Map>
auto* find_in(Map& map, const std::string& name) {
    const auto found = map.find(name);
    return found == map.end() ? nullptr : &found->second;
}

template <class Map>
std::vector<std::string> keys_of(const Map& map) {
    std::vector<std::string> keys;
    keys.reserve(map.size());
    for (const auto& [key, item] : map) keys.push_back(key);
    std::ranges::sort(keys);
    return keys;
}

// What only an open program has: prefabs that its code never spawns, and components and dialogues that it never gives
// to a shape.
struct Extras {
    using Key =
        std::pair<const model::Blueprint*, const void*>;  // with a component or a dialogue, or alone for a prefab

    bool wanted = true;
    std::set<Key> refused;
    Key suspect;  // whose code is being compiled; an error refuses it
};

struct Compilation : Pools {
    Compilation(const model::Scenario& model, Options chosen, const Sources& files, Diagnostics& reported);

    const model::Scenario& scenario;
    Options options;
    const Sources& sources;
    Diagnostics* diagnostics;

    Functions functions;
    Survey survey;
    Index<Id> params, tables, grids, prefabs, scenes, commands;
    Index<const model::Component*> components;
    Index<const model::Dialogue*> dialogues;
    std::vector<Index<Id>> rows;  // of each table

    std::deque<Plan> plans;  // by table
    std::vector<ScenePlan> scene_plans;
    std::vector<Declaration> declarations;
    std::vector<Name> names;
    Index<Id> name_ids;
    Index<Id> prefab_tables;
    Index<std::vector<Id>> tables_with_var, tables_with_part;  // by the var's name; by the type's name or the id
    Index<std::vector<Id>> tables_of_kind;                     // those that are made, in order
    Variables world;
    // Something that is read through an entity.
    struct Member {
        Id field = no_id;
        const Variable* variable = nullptr;  // in some shape; null if none has it
        const Variable* other = nullptr;     // one of another type
    };
    Index<Member> members;
    model::Blueprint leftovers;  // of the last plan

    std::unordered_map<const Expr*, std::optional<Value>> settled;  // params and cells; nothing while in progress
    std::unordered_set<const model::Function*> used_functions;
    Names known_states;  // that have been looked for in all machines
    // These two are filled as code asks about a dialogue or a grid.
    std::unordered_map<const model::Dialogue*, Names> node_names;
    std::unordered_map<Id, std::set<char32_t>> grid_characters;
    std::deque<Unit> units;
    std::size_t work = 0;
    std::size_t depth = 0;

    mutable Extras extras;
    Fragment* fragment = nullptr;  // if that is what is being compiled
    std::size_t shared_texts = 0;  // those that the fragment's run knows too

    void error(Span span, std::string message, std::string hint = {}) const {
        if (extras.suspect.first != nullptr) extras.refused.insert(extras.suspect);
        diagnostics->error(span, std::move(message), std::move(hint));
    }
    bool allows_extra(const Extras::Key& key) const {
        return options.open && extras.wanted && !extras.refused.contains(key);
    }
    // Drops what fragments do not need, as each works on a copy.
    void forget_code();
    // Null if the prefab cannot be spawned.
    const Plan* spawned_plan(const std::string& prefab) const;
    Operand text_constant(const std::string& words);
    Operand late_constant(Kind kind, const std::string& name, Word until_then);
    std::size_t asset_count() const { return filter_ids_.size() + mesh_ids_.size(); }
    // Throws TooLarge once there has been too much.
    void count_work(Span span, std::size_t amount = 1);
    std::string describe(Type type) const;
    Type type_named(const syntax::Name& name) const;
    static Operand world_column(Id column) { return Operand::shared(program::world_table, column); }

    // Each of these is made when first asked for.
    Id key(const std::string& name);
    Id kind(const std::string& name);
    Id kind_with_part(model::Builtin builtin);
    Id filter(const std::vector<syntax::Name>& kinds);
    Id mesh(const std::string& path, Span span);
    Id probe(program::Probe::Kind kind, Span span, const std::string& name);
    Operand binding(Id name, std::size_t number);
    // `build` gives its places.
    template <class Build>
    Id field(const std::string& name, Build build) {
        const auto [found, is_new] = field_ids_.try_emplace(name, static_cast<Id>(program.fields.size()));
        const Id id = found->second;
        if (is_new) program.fields.push_back({name, build()});
        return id;
    }
    // A column of hidden state that code in several places shares.
    Operand shared_slot(Id table, const std::string& name);

    bool is_of_kind(const Plan& plan, const std::string& kind) const;
    bool check_kind(const syntax::Name& kind) const;
    // Fills in what depends on every plan and every name in use.
    void link();

    // A `spawn` with one set of values, or an `add` or `remove` of one shape, whose block is still to be compiled.
    struct Given {
        const Variable* variable = nullptr;  // null for a flag that says whether the next is given
        Type type;
    };
    struct PendingMaker {
        Id maker = 0;
        const model::Blueprint* blueprint = nullptr;
        std::vector<Given> given;
    };
    struct PendingAddition {
        Id change = 0;
        const PartPlan* part = nullptr;
        std::vector<Given> given;
    };
    std::deque<PendingMaker> pending_makers;
    std::deque<PendingAddition> pending_additions;
    Index<Id> maker_ids, change_ids, counters;

private:
    Id add_kind(const std::string& name, const std::function<std::vector<Id>()>& find_tables);

    Index<Id> key_ids_, kind_ids_, mesh_ids_, field_ids_;
    std::map<std::vector<std::string>, Id> filter_ids_;
    std::map<std::tuple<program::Probe::Kind, Span, std::string>, Id> probe_ids_;
    std::map<std::pair<Id, std::string>, Id> shared_slots_;
};

}  // namespace cbp::compile
