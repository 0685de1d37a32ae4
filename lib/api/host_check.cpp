// Fits the host's code to what a scenario declares.
#include <fmt/format.h>

#include "api/loaded.hpp"
#include "api/problems.hpp"
#include "base/text.hpp"
#include "compile/compilation.hpp"
#include "syntax/to_yaml.hpp"

namespace cbp::api {
namespace {

template <class Item>
const Item* declared(const std::vector<Item>& items, const std::string& name) {
    const auto found = std::ranges::find_if(items, [&](const Item& item) { return item.name.text == name; });
    return found == items.end() ? nullptr : &*found;
}

std::string default_of(const Value& value) {
    switch (value.type()) {
    case Type::number: return number_text(value.as<double>());
    case Type::boolean: return value.as<bool>() ? "true" : "false";
    case Type::text: return text_literal(value.as<std::string>());
    case Type::vec: return fmt::format("vec({})", fmt::join(value.as<Vec>(), ", "));
    case Type::entity: break;
    }
    return "none";
}

std::string declaration_of(const Component& type) {
    std::string text = fmt::format("  {}:\n    fields:\n", syntax::to_yaml(type.name));
    for (const auto& [name, value] : type.fields)
        text += fmt::format("      {}: {}\n", syntax::to_yaml(name), syntax::to_yaml(default_of(value)));
    text += "    commands:\n";
    for (const Component::Command& command : type.commands) {
        text += fmt::format("      {}:\n        args:\n", syntax::to_yaml(command.name));
        for (std::size_t at = 0; at < command.arguments.size(); ++at)
            text += fmt::format("          argument{}: {}\n", at + 1, type_name(command.arguments[at]));
    }
    return text;
}

class Checker {
public:
    explicit Checker(const Loaded& loaded) : compiled_(*loaded.compiled), opened_(loaded.opened()) {}

    void operator()(const Reaction& reaction) {
        const model::Function& function = *opened_.functions.at(reaction.name);
        if (function.value) report(function.name, "is an expression, but the host gives a reaction");
    }

    void operator()(const Function& own) {
        const model::Function& function = *opened_.functions.at(own.name);
        if (!function.value) return report(function.name, "is an action, but the host gives a function");
        check_arguments(function.name, function.arguments, own.arguments);
    }

    void operator()(const Component& own) {
        const model::Component& type = *opened_.components.at(own.name);
        if (type.builtin != model::Builtin::none) return report(type.name, "is built in, and cannot be the host's");
        for (const NamedValue& field : own.fields) check_field(type, field);
        for (const model::Component::Command& command : type.commands) {
            const auto found = std::ranges::find(own.commands, command.name.text, &Component::Command::name);
            if (found == own.commands.end() || !found->run)
                report(command.name, "is not a command of the host's component");
            else
                check_arguments(command.name, command.arguments, found->arguments);
        }
    }

    void throw_if_any() const {
        if (diagnostics_.has_errors()) throw error_of(diagnostics_.sorted(), compiled_.sources);
    }

private:
    void report(const syntax::Name& name, std::string_view fault) {
        diagnostics_.error(name.span, fmt::format("'{}' {}", name.text, fault));
    }

    void check_arguments(const syntax::Name& name, const std::vector<model::Argument>& arguments,
                         const std::vector<Type>& own) {
        const auto type_of = [&](const model::Argument& argument) {
            return public_type(opened_.type_named(argument.type));
        };
        if (std::ranges::equal(arguments, own, {}, type_of)) return;
        std::vector<std::string_view> names;
        std::ranges::transform(own, std::back_inserter(names), type_name);
        report(name, fmt::format("takes other arguments than the host's, which are ({})", fmt::join(names, ", ")));
    }

    void check_field(const model::Component& type, const NamedValue& own) {
        const model::Variable* field = declared(type.fields, own.name);
        if (field == nullptr) return report(type.name, fmt::format("lacks the host's field '{}'", own.name));
        for (const compile::Plan& plan : opened_.plans) {
            for (const compile::PartPlan* part : plan.parts_named(type.name.text)) {
                if (part->type == &type && plan.made &&
                    (field->per || public_type(part->fields.at(own.name).type) != own.value.type()))
                    report(field->name, fmt::format("has the type {} in the host", type_name(own.value.type())));
            }
        }
    }

    const engine::Compiled& compiled_;
    const compile::Compilation& opened_;
    Diagnostics diagnostics_;
};

}  // namespace

std::string missing_components(const Host& host, const model::Scenario& scenario) {
    std::string text;
    for (const Component& type : host.components) {
        if (declared(scenario.components, type.name) == nullptr) text += declaration_of(type);
    }
    return text.empty() ? text : "components:\n" + text;
}

std::vector<Hosted> hosted_by(const Host& host, const model::Scenario& scenario) {
    std::vector<Hosted> hosted(host.components.begin(), host.components.end());
    const auto add = [&](const auto& code) {
        const model::Function* function = declared(scenario.functions, code.name);
        if (function != nullptr && function->host) hosted.emplace_back(code);
    };
    std::ranges::for_each(host.reactions, add);
    std::ranges::for_each(host.functions, add);
    compile::Names names;
    for (const Hosted& code : hosted) {
        if (!names.insert(name_of(code)).second) throw invalid(fmt::format("the host gives '{}' twice", name_of(code)));
    }
    return hosted;
}

const std::string& name_of(const Hosted& code) {
    return std::visit([](const auto& one) -> const std::string& { return one.name; }, code);
}

void check_hosted(const Loaded& loaded) {
    Checker checker(loaded);
    for (const Hosted& code : loaded.hosted) std::visit(checker, code);
    checker.throw_if_any();
}

}  // namespace cbp::api
