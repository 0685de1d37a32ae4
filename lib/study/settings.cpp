#include "study/settings.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "base/text.hpp"
#include "syntax/encoding.hpp"
#include "syntax/parse.hpp"

namespace cbp::study {
namespace {

using syntax::Expr;

constexpr double rounding_error = 1e-9;  // in steps

std::optional<double> plain_number(const Expr& expr) {
    if (expr.kind == Expr::Kind::number) return expr.number;
    const bool is_negated = expr.kind == Expr::Kind::unary && expr.op == syntax::Operator::negate;
    if (is_negated && expr.parts[0]->kind == Expr::Kind::number) return -expr.parts[0]->number;
    return std::nullopt;
}

}  // namespace

syntax::ExprPtr parse_value(const std::string& text, Sources& sources) {
    Diagnostics diagnostics;
    const std::optional<std::uint32_t> file = syntax::add_source("", text, sources, diagnostics);
    if (!file) return nullptr;
    const syntax::ExprPtr expr = syntax::parse_expression(syntax::whole_source(sources, *file), diagnostics);
    return diagnostics.has_errors() ? nullptr : expr;
}

Setting setting_of(const std::string& name, const Expr& value) {
    const bool is_text = value.kind == Expr::Kind::text || value.kind == Expr::Kind::format;
    if (!is_text) return {name, syntax::to_text(value), plain_number(value)};
    const bool stands_bare = value.kind == Expr::Kind::text && value.name.text.find_first_of("{}") == std::string::npos;
    return {name, stands_bare ? value.name.text : "{text: " + syntax::to_text(value) + "}"};
}

// Adding 0 turns -0 into the 0 that the text says.
Setting setting_of(const std::string& name, double number) { return {name, number_text(number), number + 0.0}; }

Setting number_setting(const std::string& name, const std::string& text) {
    Sources sources;
    const syntax::ExprPtr expr = parse_value(text, sources);
    return {name, text, expr ? plain_number(*expr) : std::nullopt};
}

double tidy(double number) {
    const std::string text = fmt::format("{:.14g}", number);
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

double steps_within(double low, double high, double step) { return std::floor((high - low) / step + rounding_error); }

double stepped(double low, double step, double steps) {
    const double value = low + steps * step;
    return steps == 0 ? low : std::abs(value) < step * rounding_error ? 0 : tidy(value);
}

}  // namespace cbp::study
