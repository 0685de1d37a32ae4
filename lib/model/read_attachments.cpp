// The components of a prefab or an entity, merged over those that it inherits.
#include <algorithm>
#include <utility>

#include "model/builtins.hpp"
#include "model/loader.hpp"
#include "model/places.hpp"

namespace cbp::model {
namespace {

void merge_bindings(Loader& loader, const YamlNode* node, std::vector<KeyBinding>& bindings) {
    Places<KeyBinding, &KeyBinding::key> places(bindings);
    for (const auto& [key, value] : loader.entries(node, "a map of keys to commands")) {
        Name name = loader.label(key, "a key");
        if (loader.code(value, "a command") == nullptr) continue;
        std::optional<syntax::Statement> send = syntax::parse_command(value->scalar, loader.diagnostics());
        if (name && send) places.put({std::move(name), std::move(*send)});
    }
}

void merge_collider(Loader& loader, const YamlNode& node, Attachment& collider) {
    const Fields fields(&node, keys::collider);
    if (fields["with"] != nullptr) collider.with = loader.names(fields["with"], "a prefab or tag");
    if (fields["touch"] != nullptr) collider.touch = loader.name(fields["touch"], "a command");
    if (fields["leave"] != nullptr) collider.leave = loader.name(fields["leave"], "a command");

    // A shape replaces the inherited one.
    const bool is_box = node.find("box") != nullptr;
    const bool is_sphere = node.find("radius") != nullptr;
    if (is_box && is_sphere) {
        loader.error(fields.key_span("box"), "a Collider has either 'radius' or 'box'",
                     "for both, list two Colliders with ids");
    }
    if (is_box || is_sphere) {
        std::erase_if(collider.values,
                      [&](const Variable& value) { return value.name.text == (is_box ? "radius" : "box"); });
    }
}

void merge_extras(Loader& loader, Builtin builtin, const YamlNode& node, Attachment& attachment) {
    if (builtin == Builtin::collider) {
        merge_collider(loader, node, attachment);
    } else if (builtin == Builtin::animation) {
        VariablePlaces clips(attachment.clips);
        for (const auto& [key, length] :
             loader.entries(Fields(&node, keys::animation)["clips"], "a map of clips to their lengths")) {
            clips.put({{key->text(), key->span}, loader.value(length)});
        }
    } else if (builtin == Builtin::controller) {
        const Fields fields(&node, keys::controller);
        merge_bindings(loader, fields["press"], attachment.press);
        merge_bindings(loader, fields["hold"], attachment.hold);
        merge_bindings(loader, fields["release"], attachment.release);
    }
}

ExprPtr read_text_field(Loader& loader, Builtin builtin, const std::string& field, const YamlNode& node) {
    if (builtin == Builtin::mesh_filter && node.is_scalar()) {
        // A path has no holes.
        return std::make_shared<const syntax::Expr>(
            syntax::Expr{.kind = syntax::Expr::Kind::text, .span = node.span, .name = {node.text(), node.span}});
    }
    ExprPtr text = loader.text(&node);
    if (builtin == Builtin::speaker && field == "dialogue" && text->kind == syntax::Expr::Kind::text) {
        loader.dialogues.resolve(text->name, loader);
    }
    return text;
}

void unknown_field(Loader& loader, const Component& type, const YamlNode& key) {
    std::vector<std::string> settable;
    if (loader.may_suggest()) {
        for (const Variable& field : type.fields) {
            if (field.name.text[0] != '_' && !is_read_only(type.builtin, field.name.text))
                settable.push_back(field.name.text);
        }
    }
    loader.unknown_key(key, type.name.text, *builtin_info(type.name.text).keys, std::move(settable));
}

void merge_attachment(Loader& loader, const YamlNode& node, Attachment& attachment) {
    const Component& type = loader.scenario.components[attachment.type];
    const keys::Section& extras = *builtin_info(type.name.text).keys;
    VariablePlaces values(attachment.values);
    for (const auto& [key, value] : loader.entries(&node, "a map of fields to values")) {
        const Name name{key->text(), key->span};
        if (extras.find(name.text) != nullptr) continue;
        const int number = loader.component_fields[attachment.type].find(name.text);
        if (number < 0 || name.text[0] == '_') {
            unknown_field(loader, type, *key);
        } else if (is_read_only(type.builtin, name.text)) {
            loader.error(name.span, fmt::format("{}.{} can be read but not set", type.name.text, name.text),
                         "remove it");
        } else if (const Variable& field = type.fields[number]; is_text(field.value) && !field.per) {
            values.put({name, read_text_field(loader, type.builtin, name.text, *value)});
        } else {
            const Variable* inherited = values.find(name.text);
            values.put(read_variable(loader, name, *value, inherited != nullptr ? inherited : &field));
        }
    }
    merge_extras(loader, type.builtin, node, attachment);
}

class AttachmentMerger {
public:
    AttachmentMerger(Loader& loader, std::vector<Attachment>& attachments)
        : loader_(loader), attachments_(attachments), written_(attachments.size()) {
        for (std::size_t i = 0; i < attachments.size(); ++i) {
            first_of_type_.emplace(attachments[i].type, i);
            if (attachments[i].id) by_id_.emplace(attachments[i].id.text, i);
        }
    }

    void merge_type(const YamlNode& key, const YamlNode& node) {
        const int type = find_type(key);
        if (type < 0) return;
        bool has_unnamed = false;
        for (const YamlNode* item : node.is_list() ? node.items : std::vector{&node}) {
            const Name id = loader_.bare_name(item->find("id"), "a component");
            const Span span = node.is_list() ? item->span : key.span;
            if (!id && std::exchange(has_unnamed, true)) {
                loader_.error(span, fmt::format("a second {} needs an 'id'", key.text()),
                              "ids tell components of one type apart");
            } else if (Attachment* attachment = id ? named(type, id, span) : unnamed(type, span)) {
                merge_attachment(loader_, *item, *attachment);
            }
        }
    }

private:
    int find_type(const YamlNode& key) {
        const int type = loader_.components.find(key.text());
        if (type >= 0) return type;
        std::vector<std::string> names;
        if (loader_.may_suggest()) names = loader_.components.names();
        for (const BuiltinInfo& info : builtin_infos()) {
            if (loader_.components.find(std::string(info.name)) < 0) names.emplace_back(info.name);
        }
        loader_.error(key.span, fmt::format("unknown component '{}'", key.text()), loader_.suggest(key.text(), names));
        return -1;
    }

    Attachment* unnamed(int type, Span span) {
        const auto first = first_of_type_.find(type);
        if (first == first_of_type_.end() || written_[first->second]) return append(type, {}, span);
        written_[first->second] = true;
        return &attachments_[first->second];
    }

    Attachment* named(int type, const Name& id, Span span) {
        if (!loader_.components.is_free(id, loader_)) return nullptr;
        const auto [entry, is_new] = by_id_.emplace(id.text, attachments_.size());
        if (is_new) return append(type, id, span);
        Attachment& other = attachments_[entry->second];
        if (other.type != type || written_[entry->second]) {
            loader_.conflict(id.span, fmt::format("two components have the id '{}'", id.text), "rename one of them",
                             other.id.span, "the other is here");
            return nullptr;
        }
        written_[entry->second] = true;
        return &other;
    }

    Attachment* append(int type, const Name& id, Span span) {
        written_.push_back(true);
        return &attachments_.emplace_back(Attachment{type, id, span});
    }

    Loader& loader_;
    std::vector<Attachment>& attachments_;
    std::vector<bool> written_;
    std::unordered_map<int, std::size_t> first_of_type_;  // among the inherited
    std::unordered_map<std::string, std::size_t> by_id_;
};

}  // namespace

void merge_attachments(Loader& loader, const Fields& fields, std::vector<Attachment>& attachments) {
    const YamlNode* written = fields["components"];
    const YamlNode* at = fields["at"];
    if (written == nullptr && at == nullptr) return;
    AttachmentMerger merger(loader, attachments);
    for (const auto& [key, node] : loader.entries(written, "a map of components")) merger.merge_type(*key, *node);

    const int transform_type = loader.components.find("Transform");
    auto transform = std::ranges::find(attachments, transform_type, &Attachment::type);
    if (transform == attachments.end()) {
        const auto implier = std::ranges::find_if(attachments, [&](const Attachment& attachment) {
            return builtin_info(loader.scenario.components[attachment.type].name.text).implies_transform;
        });
        if (at == nullptr && implier == attachments.end()) return;
        const Span span = at != nullptr ? fields.key_span("at") : implier->span;
        transform = attachments.insert(attachments.begin(), Attachment{transform_type, {}, span});
    }
    if (at == nullptr) return;
    const YamlNode* own_transform = written != nullptr ? written->find("Transform") : nullptr;
    if (const YamlNode* position = own_transform != nullptr ? own_transform->find("position") : nullptr) {
        loader.conflict(fields.key_span("at"), "the position is given twice",
                        "'at' is short for Transform.position; keep one", position->span, "it is also given here");
    }
    VariablePlaces(transform->values).put({{"position", fields.key_span("at")}, loader.value(at)});
}

}  // namespace cbp::model
