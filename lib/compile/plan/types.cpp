#include "compile/plan/types.hpp"

#include "base/limits.hpp"
#include "compile/lower/library.hpp"

namespace cbp::compile {

std::string_view component_of_shorthand(std::string_view name) {
    if (name == "position" || name == "rotation" || name == "scale") return "Transform";
    return name == "velocity" ? "Movement" : "";
}

InitialTypes::InitialTypes(Compilation& compilation) : compilation_(compilation), part_types_(compilation.components) {
    for (const model::Blueprint* blueprint : compilation.survey.blueprints) {
        for (const model::Variable& variable : blueprint->vars)
            any_var_.try_emplace(variable.name.text, &variable, blueprint);
        for (const model::Attachment& attachment : blueprint->components) {
            if (attachment.id)
                part_types_.try_emplace(attachment.id.text, &compilation.scenario.components[attachment.type]);
        }
    }
}

Type InitialTypes::of(const model::Variable& variable, Scope scope) {
    // While it is being worked out it is unknown, which ends a cycle.
    const auto [found, is_new] = known_.try_emplace({&variable, scope.vars});
    if (is_new) found->second = of(*variable.value, scope);
    return found->second;
}

Type InitialTypes::of(const Expr& expr, Scope scope) {
    if (depth_ >= limits::code_depth) return {};
    compilation_.count_work(expr.span);
    ++depth_;
    const Type type = work_out(expr, scope);
    --depth_;
    return type;
}

Type InitialTypes::work_out(const Expr& expr, Scope scope) {
    switch (expr.kind) {
    case Expr::Kind::invalid: return {};
    case Expr::Kind::number:
    case Expr::Kind::ticks: return Kind::number;
    case Expr::Kind::boolean: return Kind::boolean;
    case Expr::Kind::none: return Kind::entity;
    case Expr::Kind::text:
    case Expr::Kind::format: return Kind::text;
    case Expr::Kind::name: return of_name(expr.name.text, scope);
    case Expr::Kind::field: return of_field(expr, scope);
    case Expr::Kind::call: return of_call(expr, scope);
    case Expr::Kind::fold: return of_fold(expr, scope);
    case Expr::Kind::index:
    case Expr::Kind::conditional:
    case Expr::Kind::unary: return of(*expr.parts[0], scope);
    case Expr::Kind::binary: break;
    }
    if (expr.op >= syntax::Operator::equal) return Kind::boolean;
    const Type left = of(*expr.parts[0], scope);
    return left.kind == Kind::vec || left.kind == Kind::unknown ? left : of(*expr.parts[1], scope);
}

Type InitialTypes::of_variable(const std::vector<model::Variable>& variables, const std::string& name, Scope scope) {
    const auto found =
        std::ranges::find_if(variables, [&](const model::Variable& one) { return one.name.text == name; });
    return found == variables.end() ? Type{} : of(*found, scope);
}

Type InitialTypes::of_name(const std::string& name, Scope scope) {
    for (auto local = locals_.rbegin(); local != locals_.rend(); ++local) {
        if (local->first == name) return local->second;
    }
    Type type;
    if (scope.component != nullptr) type = of_variable(scope.component->fields, name, scope);
    if (type.kind == Kind::unknown && scope.vars != nullptr) type = of_variable(*scope.vars, name, {scope.vars});
    if (type.kind != Kind::unknown) return type;

    if (const Id* param = find_in(compilation_.params, name))
        return of(*compilation_.scenario.params[*param].declared, {});
    if (const auto* function = find_in(compilation_.functions, name)) {
        return (*function)->value ? of(*(*function)->value, scope) : Type{};
    }
    if (!component_of_shorthand(name).empty()) return Kind::vec;
    if (name == "self" || compilation_.name_ids.contains(name.substr(0, name.find('#')))) return Kind::entity;
    if (name == "paused") return Kind::boolean;
    return is_builtin_name(name) ? Kind::number : Type{};
}

Type InitialTypes::of_field(const Expr& expr, Scope scope) {
    const model::Scenario& scenario = compilation_.scenario;
    const Expr& base = *expr.parts[0];
    const std::string& name = expr.name.text;
    if (base.kind == Expr::Kind::name) {
        if (base.name.text == "world") return of_variable(scenario.world, name, {});
        if (base.name.text == "self") return of_name(name, {scope.vars});
        if (const Id* table = find_in(compilation_.tables, base.name.text)) return {Kind::row, *table};
    }

    const Type of_base = of(base, scope);
    if (of_base.kind == Kind::vec) return Kind::number;
    if (of_base.kind == Kind::row) {
        const model::Table& table = scenario.tables[of_base.table];
        const auto column = std::ranges::find(table.columns, name, &syntax::Name::text);
        return column == table.columns.end() ? Type{} : of(*table.rows[0].cells[column - table.columns.begin()], {});
    }
    if (of_base.kind == Kind::entity) {
        if (const auto* var = find_in(any_var_, name)) return of(*var->first, {&var->second->vars});
        return component_of_shorthand(name).empty() ? Type{} : Kind::vec;
    }
    const auto* component = find_in(part_types_, base.name.text);
    return component == nullptr ? Type{} : of_variable((*component)->fields, name, {scope.vars, *component});
}

Type InitialTypes::of_call(const Expr& expr, Scope scope) {
    if (const auto* function = find_in(compilation_.functions, expr.name.text)) {
        if (!(*function)->value) return {};
        const std::size_t outer = locals_.size();
        for (const model::Argument& argument : (*function)->arguments) {
            locals_.emplace_back(argument.name.text, compilation_.type_named(argument.type));
        }
        const Type type = of(*(*function)->value, scope);
        locals_.resize(outer);
        return type;
    }
    const LibraryFunction* function = find_library_function(expr.name.text);
    if (function == nullptr) return {};
    return function->result == Kind::unknown && !expr.parts.empty() ? of(*expr.parts[0], scope) : function->result;
}

Type InitialTypes::of_fold(const Expr& expr, Scope scope) {
    const Id* table = find_in(compilation_.tables, expr.selector.kind.text);
    const Type candidate = table != nullptr ? Type{Kind::row, *table} : Kind::entity;
    const std::string& fold = expr.name.text;
    if (fold == "any") return Kind::boolean;
    if (fold == "nearest" || fold == "best" || fold == "pick") return candidate;
    if (expr.parts.empty()) return Kind::number;
    locals_.emplace_back("it", candidate);
    const Type type = of(*expr.parts[0], scope);
    locals_.pop_back();
    return type;
}

}  // namespace cbp::compile
