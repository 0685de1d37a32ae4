// World variables, commands, functions and the types of component.
#include "model/builtins.hpp"
#include "model/loader.hpp"

namespace cbp::model {
namespace {

// An item of `host` is an action or an expression according to what its body looks like.
bool looks_like_block(const YamlNode& node) {
    if (node.is_scalar()) return node.is_null() || syntax::looks_like_statement(node.scalar);
    if (node.is_list()) return node.items.size() != 3 || looks_like_block(*node.items.front());
    return node.find("text") == nullptr;
}

std::optional<Function> read_signature(Loader& loader, const YamlNode& key) {
    std::optional<syntax::Signature> signature = syntax::parse_signature(key.scalar, loader.diagnostics());
    if (!signature) return std::nullopt;
    Function function{loader.unreserved(std::move(signature->name), "a function")};
    NameTable arguments("argument");
    for (auto& [name, type] : signature->arguments) {
        arguments.define(loader.unreserved(name, "an argument"), loader);
        function.arguments.push_back(checked_argument(loader, std::move(name), std::move(type)));
    }
    return function;
}

void read_component(Loader& loader, const Name& name, const YamlNode& node) {
    const Fields fields = loader.fields(&node, keys::component);
    Component component{name, builtin_info(name.text).builtin};
    merge_variables(loader, fields["fields"], "a field", component.fields);
    NameTable& field_names = loader.component_fields.emplace_back("field");
    for (const Variable& field : component.fields) {
        field_names.define(field.name, loader);
        if (field.name.text != "id") continue;
        loader.error(field.name.span, "a field cannot be called 'id'", "'id' tells an entity's components apart");
    }
    for (const auto& [key, value] : loader.entries(fields["commands"], "a map of commands")) {
        const Fields parts = loader.fields(value, keys::component_command);
        Component::Command command{loader.name(key, "a command"), read_arguments(loader, parts["args"]),
                                   loader.block(parts["do"])};
        if (command.name) component.commands.push_back(std::move(command));
    }
    component.update = loader.block(fields["update"]);
    loader.scenario.components.push_back(std::move(component));
}

}  // namespace

void read_world(Loader& loader) {
    NameTable names("world variable");
    for (const auto& [key, node] : loader.top_entries("world")) {
        // These are always read as `world.name`, so no word is reserved.
        const Name name = loader.name(key, "a world variable");
        if (names.define(name, loader)) loader.scenario.world.push_back(read_variable(loader, name, *node));
    }
}

void read_commands(Loader& loader) {
    NameTable names("command");
    for (const auto& [key, node] : loader.top_entries("commands")) {
        const Name name = loader.name(key, "a command");
        if (names.define(name, loader)) loader.scenario.commands.push_back({name, read_arguments(loader, node)});
    }
}

void read_functions(Loader& loader) {
    NameTable names("function");
    for (const std::string_view section : {"define", "actions", "host"}) {
        for (const auto& [key, node] : loader.top_entries(section)) {
            std::optional<Function> function = read_signature(loader, *key);
            if (!function || !names.define(function->name, loader)) continue;
            function->host = section == "host";
            if (function->host ? looks_like_block(*node) : section == "actions") {
                function->body = loader.block(node);
            } else {
                function->value = loader.value(node);
            }
            if (function->host && !function->value && !function->arguments.empty()) {
                loader.error(key->span, "a host action takes no arguments",
                             "'call' hands it the entity, whose vars it can read");
            }
            loader.scenario.functions.push_back(std::move(*function));
        }
    }
}

void read_components(Loader& loader, const YamlNode& builtins) {
    for (const auto& [key, node] : loader.top_entries("components")) {
        const Name name = loader.bare_name(key, "a component");
        if (builtin_info(name.text).builtin != Builtin::none) {
            loader.error(name.span, fmt::format("'{}' is a built-in component", name.text),
                         "choose another name; an entity can use the built-in one without declaring it");
        } else if (loader.components.define(name, loader)) {
            read_component(loader, name, *node);
        }
    }
    for (const auto& [key, node] : builtins.entries) {
        const Name name{key->text(), key->span};
        loader.components.define(name, loader);
        read_component(loader, name, *node);
    }
}

}  // namespace cbp::model
