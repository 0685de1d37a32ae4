// The OpenAPI document, and the check of requests against the same schemas.
#include <fmt/format.h>

#include <charconv>

#include "base/diagnostics.hpp"
#include "server/decoding.hpp"
#include "server/routes.hpp"

namespace cbp::server {
namespace {

constexpr std::string_view schema_prefix = "#/components/schemas/";

// `schemas` and `parameters`, each by name.
const Json& declared() {
    static const Json all = Json::parse(
#include "schemas.inc"
    );
    return all;
}

bool has_type(const Json& value, const Json& type) {
    if (type.is_array()) return std::ranges::any_of(type, [&](const Json& one) { return has_type(value, one); });
    // No integer here may be negative.
    if (type.get_ref<const std::string&>() == "integer") return value.is_number_unsigned();
    return type.get_ref<const std::string&>() == value.type_name();
}

[[noreturn]] void refuse(const std::string& path, std::string_view fault) {
    throw Refusal(422, fmt::format("{} {}", path.empty() ? "the body" : "'" + path + "'", fault));
}

void check(const Json& value, const Json& schema, const std::string& path);

void check_members(const Json& object, const Json& schema, const std::string& path) {
    const Json& properties = member(schema, "properties");
    const Json& others = member(schema, "additionalProperties");
    for (const Json& name : member(schema, "required")) {
        if (!object.contains(name)) refuse(path, "needs " + name.dump());
    }
    for (const auto& [name, value] : object.items()) {
        const Json& own = properties.contains(name) ? properties[name] : others;
        if (own.is_object()) {
            check(value, own, path.empty() ? name : fmt::format("{}.{}", path, name));
            continue;
        }
        std::vector<std::string> known;
        for (const auto& property : properties.items()) known.push_back(property.key());
        const std::string guess = did_you_mean(name, known);
        refuse(path, fmt::format("has the unknown key '{}'; {}", name,
                                 guess.empty() ? fmt::format("it takes {}", fmt::join(known, ", ")) : guess));
    }
}

// As much of JSON Schema as the requests use. No schema contains itself, so this goes no deeper than they do.
void check(const Json& value, const Json& schema, const std::string& path) {
    if (const Json& link = member(schema, "$ref"); link.is_string())
        return check(value, declared()["schemas"][link.get<std::string>().substr(schema_prefix.size())], path);
    const Json& type = schema["type"];
    if (!has_type(value, type))
        refuse(path, "must have the type " + type.dump() + (type == "integer" ? ", and not be negative" : ""));
    const auto keep_within = [&](double amount, const char* least, const char* most, std::string_view unit) {
        if (schema.contains(least) && amount < schema[least].get<double>())
            refuse(path, fmt::format("must be at least {}{}", schema[least].dump(), unit));
        if (schema.contains(most) && amount > schema[most].get<double>())
            refuse(path, fmt::format("must be at most {}{}", schema[most].dump(), unit));
    };
    if (value.is_number()) keep_within(value.get<double>(), "minimum", "maximum", "");
    if (value.is_object()) check_members(value, schema, path);
    if (!value.is_array()) return;
    keep_within(static_cast<double>(value.size()), "minItems", "maxItems", " items long");
    for (std::size_t at = 0; at < value.size(); ++at)
        check(value[at], schema["items"], fmt::format("{}[{}]", path, at));
}

Json content_of(std::string_view schema, const char* json_type = "application/json") {
    Json content;
    if (schema.find('/') != std::string_view::npos)
        content[std::string(schema)] = Json::object();
    else
        content[json_type]["schema"]["$ref"] = fmt::format("{}{}", schema_prefix, schema);
    return content;
}

Json operation_of(const Route& route) {
    Json operation{{"summary", route.summary}, {"parameters", Json::array()}};
    const auto add_parameter = [&](std::string_view name, bool in_path) {
        operation["parameters"].push_back({{"name", name},
                                           {"in", in_path ? "path" : "query"},
                                           {"required", in_path},
                                           {"schema", declared()["parameters"][std::string(name)]}});
    };
    for (const std::string_view segment : split(route.path, '/')) {
        if (segment.starts_with('{')) add_parameter(segment.substr(1, segment.size() - 2), true);
    }
    for (const std::string_view name : route.query) add_parameter(name, false);
    if (!route.takes.empty()) operation["requestBody"]["content"] = content_of(route.takes);
    Json& success = operation["responses"][std::to_string(route.status)] = {{"description", reason_for(route.status)}};
    if (!route.gives.empty()) success["content"] = content_of(route.gives);
    operation["responses"]["default"] = {{"description", "An RFC 9457 problem document"},
                                         {"content", content_of("Problem", "application/problem+json")}};
    return operation;
}

}  // namespace

Json openapi_document() {
    Json document{{"openapi", "3.1.0"}, {"info", {{"title", "cbp-sim"}, {"version", version()}}}};
    document["components"]["schemas"] = declared()["schemas"];
    document["components"]["securitySchemes"]["token"] = {{"type", "http"}, {"scheme", "bearer"}};
    document["security"] = Json::parse(R"([{}, {"token": []}])");
    for (const Route& route : routes())
        document["paths"][std::string(route.path)][lower_case(route.method)] = operation_of(route);
    return document;
}

Json parse_body(const std::string& text, std::string_view schema) {
    Json body;
    try {
        body = text.empty() ? Json::object() : Json::parse(text);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        throw Refusal(400, fmt::format("the body is not JSON: {:.300}", message.substr(message.find(' ') + 1)));
    }
    check(body, declared()["schemas"][std::string(schema)], "");
    return body;
}

Json parse_parameter(const std::string& name, const std::string& text) {
    const Json& schema = declared()["parameters"][name];
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool is_number = schema["type"] == "integer" && error == std::errc() && end == text.data() + text.size();
    Json value = is_number ? Json(number) : Json(text);
    check(value, schema, name);
    return value;
}

}  // namespace cbp::server
