// Entities and scenes.
#include <algorithm>

#include "model/loader.hpp"

namespace cbp::model {
namespace {

constexpr std::size_t most_scenes = 65'000;  // a world keeps the number of its scene in 16 bits

Entity read_entity(Loader& loader, const Name& name, const YamlNode& node) {
    const Fields fields = loader.fields(&node, keys::entity);
    if (fields["prefab"] != nullptr && fields["extends"] != nullptr) {
        loader.error(fields.key_span("extends"), "an entity is made from one prefab",
                     "keep 'prefab', and remove 'extends'");
    }
    const Name base = loader.name(fields["prefab"] != nullptr ? fields["prefab"] : fields["extends"], "a prefab");
    return {name, loader.value(fields["count"]), read_blueprint(loader, fields, base)};
}

std::vector<int> read_scene_machines(Loader& loader, const YamlNode* node) {
    std::vector<int> machines;
    NameTable listed("machine");
    for (const Name& name : loader.names(node, "a machine")) {
        const int machine = loader.machines.resolve(name, loader);
        if (machine < 0 || listed.find(name.text) >= 0) continue;
        listed.define(name, loader);
        if (loader.first_on[machine].known()) {
            loader.conflict(name.span, fmt::format("a scene cannot run '{}', which has an 'on'", name.text),
                            "scenes get no commands; use 'when' or 'after'", loader.first_on[machine],
                            "the 'on' is here");
        } else {
            machines.push_back(machine);
        }
    }
    return machines;
}

Scene read_scene(Loader& loader, const Name& name, const YamlNode& node, const NameTable& lasting) {
    const Fields fields = loader.fields(&node, keys::scene);
    Scene scene{name};
    merge_variables(loader, fields["vars"], "a var", scene.vars);
    for (const auto& [key, value] : loader.entries(fields["entities"], "a map of entities")) {
        const Name entity = loader.bare_name(key, "an entity");
        if (entity && lasting.is_free(entity, loader)) scene.entities.push_back(read_entity(loader, entity, *value));
    }
    scene.machines = read_scene_machines(loader, fields["machines"]);
    scene.init = loader.block(fields["init"]);
    scene.update = loader.block(fields["update"]);
    scene.render = loader.block(fields["render"]);
    scene.exit = loader.block(fields["exit"]);
    for (const auto& [key, body] : loader.entries(fields["keys"], "a map of keys to blocks")) {
        if (Name label = loader.label(key, "a key")) scene.keys.push_back({std::move(label), loader.block(body)});
    }
    return scene;
}

// A tag exists once anything has it, so these names can be checked only when all is read.
void check_collider_kinds(Loader& loader) {
    std::vector<const Blueprint*> blueprints;
    blueprints.reserve(loader.scenario.prefabs.size() + loader.scenario.entities.size());
    for (const Prefab& prefab : loader.scenario.prefabs) blueprints.push_back(&prefab.blueprint);
    for (const Entity& entity : loader.scenario.entities) blueprints.push_back(&entity.blueprint);
    for (const Scene& scene : loader.scenario.scenes) {
        for (const Entity& entity : scene.entities) blueprints.push_back(&entity.blueprint);
    }
    NameTable kinds("prefab or tag");
    for (const Blueprint* blueprint : blueprints) {
        for (const Name& kind : blueprint->kinds) {
            if (kinds.find(kind.text) < 0) kinds.define(kind, loader);
        }
    }
    for (const Blueprint* blueprint : blueprints) {
        for (const Attachment& attachment : blueprint->components) {
            if (!attachment.with) continue;
            for (const Name& kind : *attachment.with) kinds.resolve(kind, loader);
        }
    }
}

}  // namespace

void read_entities_and_scenes(Loader& loader) {
    NameTable lasting("entity");
    const std::vector<YamlEntry> entities = loader.top_entries("entities");
    loader.scenario.entities.reserve(entities.size());
    for (const auto& [key, node] : entities) {
        const Name name = loader.bare_name(key, "an entity");
        if (lasting.define(name, loader)) loader.scenario.entities.push_back(read_entity(loader, name, *node));
    }

    // The scene that starts goes first: the main file's first one, although its includes' definitions precede it.
    std::vector<YamlEntry> written = loader.top_entries("scenes");
    const auto start =
        std::ranges::min_element(written, {}, [](const YamlEntry& entry) { return entry.key->span.file; });
    if (start != written.end()) std::rotate(written.begin(), start, start + 1);
    if (written.size() > most_scenes) {
        loader.error(written[most_scenes].key->span, fmt::format("more scenes than the limit of {}", most_scenes));
        written.resize(most_scenes);
    }
    for (const auto& [key, node] : written) {
        const Name name = loader.name(key, "a scene");
        if (loader.scenes.define(name, loader))
            loader.scenario.scenes.push_back(read_scene(loader, name, *node, lasting));
    }
    check_collider_kinds(loader);
}

}  // namespace cbp::model
