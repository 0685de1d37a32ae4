// Prefabs, and the part of an entity that is like one.
#include <algorithm>
#include <unordered_set>

#include "base/limits.hpp"
#include "model/loader.hpp"

namespace cbp::model {
namespace {

std::size_t count_parts(const std::vector<Variable>& variables) {
    std::size_t parts = variables.size();
    for (const Variable& variable : variables) parts += variable.row_values.size();
    return parts;
}

std::size_t count_parts(const Blueprint& blueprint) {
    std::size_t parts = blueprint.kinds.size() + count_parts(blueprint.vars) + blueprint.machines.size() +
                        blueprint.init.size() + blueprint.reactions.size();
    for (const Attachment& one : blueprint.components) {
        parts += 1 + count_parts(one.values) + (one.with ? one.with->size() : 0) + one.clips.size() + one.press.size() +
                 one.hold.size() + one.release.size();
    }
    return parts;
}

void append_tags(Loader& loader, const YamlNode* node, std::vector<Name>& kinds) {
    if (node == nullptr) return;
    std::unordered_set<std::string> present;
    for (const Name& kind : kinds) present.insert(kind.text);
    for (const Name& tag : loader.names(node, "a tag")) {
        if (loader.tables.is_free(tag, loader) && present.insert(tag.text).second) kinds.push_back(tag);
    }
}

void append_machines(Loader& loader, const YamlNode* node, std::vector<int>& machines) {
    if (node == nullptr) return;
    if (node->is_map())
        return loader.expected(*node, "the name of a machine",
                               "declare it under the file's `machines`, and name it here");
    std::unordered_set<int> present(machines.begin(), machines.end());
    for (const Name& name : loader.names(node, "a machine")) {
        const int machine = loader.machines.resolve(name, loader);
        if (machine >= 0 && present.insert(machine).second) machines.push_back(machine);
    }
}

Reaction read_reaction(Loader& loader, const YamlNode& node) {
    const Fields fields = loader.fields(&node, keys::reaction);
    Reaction reaction{node.span, read_triggers(loader, fields["on"]), loader.value(fields["when"])};
    for (const YamlNode* item : loader.items(fields["push"])) {
        if (loader.code(item, "a component's command") == nullptr) continue;
        if (auto push = syntax::parse_push(item->scalar, loader.diagnostics()))
            reaction.pushes.push_back(std::move(*push));
    }
    reaction.body = loader.block(fields["do"]);
    return reaction;
}

// Reads each prefab after the one that it extends, wherever that is written.
class PrefabReader {
public:
    explicit PrefabReader(Loader& loader) : loader_(loader) {}

    void read() {
        for (const auto& [key, node] : loader_.top_entries("prefabs")) {
            const Name name = loader_.name(key, "a prefab");
            if (!loader_.prefabs.define(name, loader_)) continue;
            loader_.tables.is_free(name, loader_);
            const Fields fields = loader_.fields(node, keys::blueprint);
            drafts_.push_back({fields, loader_.name(fields["extends"], "a prefab")});
            loader_.scenario.prefabs.push_back({name});
        }
        for (std::size_t i = 0; i < drafts_.size(); ++i) {
            const std::vector<int> chain = unread_chain(static_cast<int>(i));
            std::for_each(chain.rbegin(), chain.rend(), [&](int prefab) { read_one(prefab); });
        }
    }

private:
    struct Draft {
        Fields fields;
        Name base;
        bool started = false;
        std::size_t depth = 0;  // from 1 once it is read
    };

    // The prefab and its ancestors that are still to be read. A cycle is reported and cut.
    std::vector<int> unread_chain(int prefab) {
        std::vector<int> chain;
        for (; prefab >= 0 && !drafts_[prefab].started; prefab = loader_.prefabs.find(drafts_[prefab].base.text)) {
            drafts_[prefab].started = true;
            chain.push_back(prefab);
        }
        if (prefab >= 0 && drafts_[prefab].depth == 0) {
            Name& base = drafts_[chain.back()].base;
            std::string path;
            for (auto link = std::ranges::find(chain, prefab); link != chain.end(); ++link) {
                path += loader_.prefabs.names()[*link] + " -> ";
            }
            loader_.error(base.span, fmt::format("the prefab '{}' extends itself", base.text),
                          "break the cycle " + path + base.text);
            base = {};
        }
        return chain;
    }

    void read_one(int number) {
        Draft& draft = drafts_[number];
        const int base = loader_.prefabs.find(draft.base.text);
        draft.depth = base >= 0 ? drafts_[base].depth + 1 : 1;
        if (draft.depth > limits::prefab_depth) {
            loader_.error(draft.base.span,
                          fmt::format("prefabs extend each other more than {} deep", limits::prefab_depth),
                          "shorten the chain");
            draft.base = {};
            draft.depth = 1;
        }
        Prefab& prefab = loader_.scenario.prefabs[number];
        prefab.blueprint = read_blueprint(loader_, draft.fields, draft.base);
        prefab.blueprint.prefab = prefab.name;
        std::vector<Name>& kinds = prefab.blueprint.kinds;
        std::erase_if(kinds, [&](const Name& kind) { return kind.text == prefab.name.text; });
        kinds.insert(kinds.begin(), prefab.name);
    }

    Loader& loader_;
    std::vector<Draft> drafts_;
};

}  // namespace

Blueprint read_blueprint(Loader& loader, const Fields& fields, const Name& base) {
    Blueprint blueprint;
    if (const int prefab = loader.prefabs.resolve(base, loader); prefab >= 0) {
        const Blueprint& inherited = loader.scenario.prefabs[prefab].blueprint;
        // Asking for nothing first spares the counting once the budget is spent.
        if (loader.afford(0, base.span) && loader.afford(count_parts(inherited), base.span)) blueprint = inherited;
    }
    blueprint.prefab = base;
    append_tags(loader, fields["tags"], blueprint.kinds);
    merge_variables(loader, fields["vars"], "a var", blueprint.vars);
    merge_attachments(loader, fields, blueprint.components);
    append_machines(loader, fields["machines"], blueprint.machines);
    if (Block init = loader.block(fields["init"]); !init.empty()) {
        blueprint.init.push_back(std::make_shared<const Block>(std::move(init)));
    }
    for (const YamlNode* item : loader.items(fields["reactions"])) {
        blueprint.reactions.push_back(std::make_shared<const Reaction>(read_reaction(loader, *item)));
    }
    return blueprint;
}

void read_prefabs(Loader& loader) { PrefabReader(loader).read(); }

}  // namespace cbp::model
