#include "compile/lower/constants.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace cbp::compile {
namespace {

constexpr double lowest_rate = 1e-6;
constexpr double highest_rate = 1e9;

Value lower_without_names(Lowering& at, const Expr& expr) {
    const Temporarily scope(at.scope, Scope{Role::constant(), at.scope.plan});
    const Temporarily notes(at.notes, Lowering::Notes::none);
    const Temporarily expanding(at.expanding, {});
    return lower(at, expr);
}

// Code is left over only where a fault stopped the folding, or something is not constant.
void report_not_constant(Lowering& at, const Code& code, Span span, std::string_view what) {
    for (const Node& node : code) {
        if (!program::is_arithmetic(node.in.op) || node.in.site == no_id) continue;
        bool constant = true;
        for_each_use(node.in, [&](Operand operand) { constant &= operand.is_constant(); });
        if (!constant) continue;
        const Site& site = at.program().sites[node.in.site];
        at.error(site.span, at.program().texts[site.text]);
        return;
    }
    at.error(span, fmt::format("{} must be known before the run", what),
             "it may use numbers, params and the cells of tables");
}

Value settled_value(Lowering& at, const Expr& expr, const std::string& what) {
    Compilation& compilation = at.compilation;
    const auto [found, is_new] = compilation.settled.try_emplace(&expr);
    if (!is_new) return found->second ? *found->second : at.error(expr.span, what + " is defined in terms of itself");

    Value value;
    Code code = at.capture([&] { value = lower_without_names(at, expr); });
    if (!value.is_constant() && !compilation.options.varying.empty()) {
        compilation.settled.erase(&expr);
        at.append(std::move(code));
        return value;
    }
    if (!value.is_constant()) {
        report_not_constant(at, code, expr.span, what);
        value = at.unknown(value.type);
    }
    return *(compilation.settled[&expr] = value);
}

void check_param(Lowering& at, Id id) {
    const model::Param& param = at.compilation.scenario.params[id];
    const std::string what = fmt::format("the param '{}'", param.name.text);
    const Type type = settled_value(at, *param.declared, what).type;
    at.expect(settled_value(at, *param.value, what), type, param.value->span, what);
    for (const auto* values : {&param.choices, &param.vary}) {
        for (const ExprPtr& value : *values)
            at.expect(settled_value(at, *value, what), type, value->span, "a value of " + what);
    }
    for (const ExprPtr& bound : {param.min, param.max, param.step}) {
        if (!bound) continue;
        at.expect(settled_value(at, *bound, what), Kind::number, bound->span, "the range of " + what);
        at.expect(at.unknown(type), Kind::number, param.declared->span, "a param with a range");
    }
}

}  // namespace

double rate_of(Lowering& at, Span span) {
    program::Program& program = at.program();
    const ExprPtr& rate = at.compilation.scenario.rate;
    if (program.rate != 0) return program.rate;
    if (!rate) return program.rate = model::default_rate;

    const Value value = at.expect(settled_value(at, *rate, "the rate"), Kind::number, rate->span, "the rate");
    const double number = value.is_constant() ? program.number(value.word()) : 0;
    if (number >= lowest_rate && number <= highest_rate) return program.rate = number;
    if (!at.compilation.diagnostics->has_errors()) {
        at.error(rate->span.known() ? rate->span : span,
                 fmt::format("the rate must be a constant from {} to {} ticks a second", number_text(lowest_rate),
                             number_text(highest_rate)));
    }
    return program.rate = model::default_rate;
}

Value param_value(Lowering& at, Id id) {
    const model::Param& param = at.compilation.scenario.params[id];
    const std::vector<std::string>& varying = at.compilation.options.varying;
    if (const auto found = std::ranges::find(varying, param.name.text); found != varying.end()) {
        return {Kind::number, {at.world_word(at.program().varying_params[found - varying.begin()])}};
    }
    const std::string what = fmt::format("the param '{}'", param.name.text);
    const Value value = settled_value(at, *param.value, what);
    if (param.value == param.declared) return value;
    // An override of another type is reported once, and not wherever the param is used.
    const Type declared = settled_value(at, *param.declared, what).type;
    return value.type == declared ? value : at.unknown(declared);
}

Value cell_value(Lowering& at, Id id, std::size_t row, std::size_t column) {
    const model::Table& table = at.compilation.scenario.tables[id];
    const std::string name =
        fmt::format("{}.{}.{}", table.name.text, table.rows[row].name.text, table.columns[column].text);
    const std::vector<std::string>& varying = at.compilation.options.varying;
    if (const auto found = std::ranges::find(varying, name); found != varying.end()) {
        return {Kind::number, {at.world_word(at.program().varying_params[found - varying.begin()])}};
    }
    return settled_value(at, *table.rows[row].cells[column], name);
}

Operand lower_setting(Lowering& at, const Expr& expr, std::string_view what) {
    return at.expect(settled_value(at, expr, std::string(what)), Kind::number, expr.span, what).word();
}

void settle_constants(Compilation& compilation) {
    Lowering at = Lowering::of_world(compilation, Role::constant());
    rate_of(at, compilation.scenario.span);
    for (Id param = 0; param < compilation.scenario.params.size(); ++param) check_param(at, param);
    for (Id id = 0; id < compilation.scenario.tables.size(); ++id) {
        const model::Table& table = compilation.scenario.tables[id];
        for (std::size_t row = 0; row < table.rows.size(); ++row) {
            for (std::size_t column = 0; column < table.columns.size(); ++column) {
                const Type first = cell_value(at, id, 0, column).type;
                const Value cell = cell_value(at, id, row, column);
                if (cell.type == first) continue;
                const std::string what = fmt::format("{}.{}.{}, like the first row's,", table.name.text,
                                                     table.rows[row].name.text, table.columns[column].text);
                at.expect(cell, first, table.rows[row].cells[column]->span, what);
            }
        }
    }
}

double constant_number(Compilation& compilation, const Expr& expr, std::string_view what) {
    Lowering at = Lowering::of_world(compilation, Role::constant());
    const Operand value = lower_setting(at, expr, what);
    if (value.is_constant()) return compilation.program.number(value);
    at.error(expr.span, fmt::format("{} must be the same in all worlds that run together", what));
    return 0;
}

std::uint64_t constant_count(Compilation& compilation, const Expr& expr, std::string_view what, std::uint64_t most) {
    const double number = constant_number(compilation, expr, fmt::format("`{}`", what));
    if (number >= 0 && number == std::floor(number) && number <= static_cast<double>(most))
        return static_cast<std::uint64_t>(number);
    compilation.error(expr.span, fmt::format("`{}` must be a whole number from 0 to the limit of {}, but it is {}",
                                             what, most, number_text(number)));
    return 0;
}

std::optional<Value> unchanging_value(Compilation& compilation, const Expr& expr) {
    if (const Id* name = expr.kind == Expr::Kind::name ? find_in(compilation.name_ids, expr.name.text) : nullptr) {
        const Declaration& declaration = compilation.declarations[compilation.names[*name].declarations.front()];
        if (declaration.scene == no_id && !declaration.entity->count)
            return Value{Kind::entity, {compilation.binding(*name, 0)}, *name};
    }
    Diagnostics unreported;
    Lowering at = Lowering::of_world(compilation, Role::constant());
    Value value;
    try {
        const Temporarily silence(compilation.diagnostics, &unreported);
        if (!at.capture([&] { value = lower(at, expr); }).empty() || unreported.has_errors()) return std::nullopt;
    } catch (const TooLarge&) {
        for (const Diagnostic& diagnostic : unreported.sorted()) compilation.diagnostics->add(diagnostic);
        throw;
    }
    return value.is_constant() || value.type.kind == Kind::number ? std::optional(value) : std::nullopt;
}

}  // namespace cbp::compile
