#include <nlohmann/json.hpp>

#include "model/builtins.hpp"
#include "model/document.hpp"

namespace cbp::model {
namespace {

using Json = nlohmann::ordered_json;

Json reference(std::string_view id) { return {{"$ref", fmt::format("#/definitions/{}", id)}}; }

Json any_of(Json alternatives) { return {{"anyOf", std::move(alternatives)}}; }

// A map or a list with nothing in it may be left blank.
Json object() { return {{"type", Json::array({"object", "null"})}}; }

Json one_or_list(const Json& item) {
    return any_of(Json::array({item, {{"type", Json::array({"array", "null"})}, {"items", item}}}));
}

// See keys::Key::shape.
Json shape_schema(std::string_view shape) {
    int depth = 0;
    for (std::size_t at = 0; at < shape.size(); ++at) {
        if (shape[at] == '[' || shape[at] == '{') ++depth;
        if (shape[at] == ']' || shape[at] == '}') --depth;
        if (shape[at] == '|' && depth == 0) {
            return any_of(Json::array({shape_schema(shape.substr(0, at)), shape_schema(shape.substr(at + 1))}));
        }
    }
    if (shape.front() != '[' && shape.front() != '{') return reference(shape);
    Json inner = shape_schema(shape.substr(1, shape.size() - 2));
    if (shape.front() == '[') return one_or_list(inner);
    Json map = object();
    map["additionalProperties"] = std::move(inner);
    return map;
}

// Draft 7 ignores whatever stands beside a `$ref`.
Json described(Json schema, std::string_view description) {
    if (schema.contains("$ref")) schema = {{"allOf", Json::array({std::move(schema)})}};
    schema["description"] = description;
    return schema;
}

Json section_schema(const keys::Section& section) {
    Json schema = object();
    for (const keys::Section* part = &section; part != nullptr; part = part->base) {
        for (const keys::Key& key : part->keys) {
            const std::string name(key.name);
            const Json property = described(shape_schema(key.shape), key.description);
            schema["properties"][name] = property;
            if (key.name == keys::percentile) schema["patternProperties"]["^p[1-9][0-9]?$"] = property;
            if (key.required && key.name != "on") schema["required"].push_back(name);
        }
    }
    if (section.find("on") == nullptr) {
        schema["additionalProperties"] = false;
        return schema;
    }
    // YAML 1.1 libraries read the key `on` as true, which only a list of names can allow.
    Json names = Json::array({true, "true"});
    for (const keys::Key& key : section.keys) names.push_back(key.name);
    schema["propertyNames"]["enum"] = std::move(names);
    return schema;
}

// An entity's `components`: the built-in ones with their fields, and any other with any.
Json attachments_schema() {
    Sources sources;
    Diagnostics diagnostics;
    const auto tree = syntax::parse_yaml(sources, sources.add("", std::string(builtin_source())), diagnostics);
    Json schema = shape_schema("{[attachment]}");
    for (const BuiltinInfo& info : builtin_infos()) {
        Json component = section_schema(*info.keys);
        if (const YamlNode* fields = tree->root->find(info.name)->find("fields")) {
            for (const auto& [key, value] : fields->entries) {
                if (key->text().starts_with('_') || is_read_only(info.builtin, key->text())) continue;
                component["properties"][key->text()] =
                    described(reference("value"), fmt::format("Default: {}", sources.text(value->span)));
            }
        }
        schema["properties"][std::string(info.name)] = described(one_or_list(component), "A built-in component.");
    }
    return schema;
}

Json words(std::initializer_list<const char*> choices) {
    return {{"enum", std::vector<std::string>(choices.begin(), choices.end())}};
}

// The shapes that are not sections. A validator's YAML library types scalars, although the loader does not.
Json forms() {
    Json all;
    all["scalar"] = {{"type", Json::array({"string", "number", "boolean"})}};
    all["flag"] = {{"enum", Json::array({true, false, "true", "false"})}};
    all["vec"] = {{"type", "array"}, {"items", reference("scalar")}, {"minItems", 3}, {"maxItems", 3}};
    all["value"] = shape_schema("scalar|vec|words");
    all["variable"] = shape_schema("value|per");
    all["block"] = any_of(
        Json::array({shape_schema("scalar|branch|match|repeat"), {{"type", "array"}, {"items", reference("block")}}}));
    all["attachments"] = attachments_schema();
    all["axis"] = words({"x", "z", "both"});
    all["depth"] = words({"shallow", "deep"});
    all["party"] = words({"speaker", "listener"});
    all["everywhere"] = words({"world"});
    all["dialogue_move"] = words({"talk", "choose"});
    return all;
}

}  // namespace

std::string json_schema() {
    Json definitions = forms();
    for (const keys::Section* section : keys::all()) definitions[std::string(section->id)] = section_schema(*section);
    // The other keys of these two are the names of rows and of fields.
    definitions["per"]["additionalProperties"] = reference("value");
    definitions["attachment"]["additionalProperties"] = reference("variable");

    Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "cbp-sim scenario"}};
    schema.update(definitions["scenario"]);
    schema["type"] = "object";
    definitions.erase("scenario");
    schema["definitions"] = std::move(definitions);
    return schema.dump(2) + '\n';
}

}  // namespace cbp::model
