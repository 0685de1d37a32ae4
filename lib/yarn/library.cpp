#include "yarn/library.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace cbp::yarn {
namespace {

using enum Type;

constexpr auto builtins = std::to_array<Builtin>({
    {"visited", 1, text, boolean, ""},
    {"visited_count", 1, text, number, ""},
    {"has_any_content", 1, text, boolean, ""},
    {"random", 0, number, number, "random(0, 1)"},
    {"random_range", 2, number, number, "random_int(_a, _b)"},
    {"random_range_float", 2, number, number, "random(_a, _b)"},
    {"dice", 1, number, number, "random_int(1, _a)"},
    {"min", 2, number, number, "min(_a, _b)"},
    {"max", 2, number, number, "max(_a, _b)"},
    // .NET rounds halves to the even side.
    {"round", 1, number, number, "2 * round(_a / 2) if _a % 1 == 0.5 else round(_a)"},
    {"round_places", 2, number, number,
     "_let(_c, _a * pow(10, _b), 2 * round(_c / 2) if _c % 1 == 0.5 else round(_c)) / pow(10, _b)"},
    {"floor", 1, number, number, "floor(_a)"},
    {"ceil", 1, number, number, "ceil(_a)"},
    {"inc", 1, number, number, "floor(_a) + 1"},
    {"dec", 1, number, number, "ceil(_a) - 1"},
    {"int", 1, number, number, "ceil(_a) if _a < 0 else floor(_a)"},
    {"decimal", 1, number, number, "_a - (ceil(_a) if _a < 0 else floor(_a))"},
    {"format_invariant", 1, number, text, "_shown(_a)"},
    {"string", 1, unknown, text, "_shown(_a)"},
    {"number", 1, unknown, number, "_number(_a)"},
    {"bool", 1, unknown, boolean,
     "_let(_c, _shown(_a), _c == 'True' or _c == 'true' or (_c != 'False' and _c != 'false' and _number(_c) != 0))"},
    // Not Yarn's own, but its test plans count on it, and `explore` can try to break it.
    {"assert", 1, boolean, boolean, "_a or _fail('this assertion does not hold', false)"},
});

struct PluralRule {
    std::string_view languages;
    std::string_view formula;
};

// After Unicode's CLDR, for numbers that are not negative.
constexpr auto cardinals = std::to_array<PluralRule>({
    {"en de nl sv nb no fi et it es el hu tr bg", "'one' if _a == 1 else 'other'"},
    {"fr pt", "'one' if _a < 2 else 'other'"},
    {"ja ko zh th vi id", "'other'"},
    {"ru uk",
     "'other' if _a % 1 != 0 else 'many' if floor(_a % 100 / 10) == 1 else 'one' if _a % 10 == 1 else "
     "'few' if abs(_a % 10 - 3) <= 1 else 'many'"},
    {"pl",
     "'other' if _a % 1 != 0 else 'one' if _a == 1 else "
     "'few' if abs(_a % 10 - 3) <= 1 and floor(_a % 100 / 10) != 1 else 'many'"},
    {"cs sk", "'many' if _a % 1 != 0 else 'one' if _a == 1 else 'few' if abs(_a - 3) <= 1 else 'other'"},
});

constexpr auto ordinals = std::to_array<PluralRule>({
    {"en",
     "'other' if floor(_a % 100 / 10) == 1 else 'one' if _a % 10 == 1 else 'two' if _a % 10 == 2 else "
     "'few' if _a % 10 == 3 else 'other'"},
    {"fr vi", "'one' if _a == 1 else 'other'"},
    {"de nl nb no fi et es el tr bg pt ja ko zh th id ru pl cs sk", "'other'"},
});

}  // namespace

const Builtin* find_builtin(std::string_view name) {
    const auto* found = std::ranges::find(builtins, name, &Builtin::name);
    return found == builtins.end() ? nullptr : found;
}

std::vector<std::string> builtin_names() {
    std::vector<std::string> names;
    names.reserve(builtins.size());
    for (const Builtin& builtin : builtins) names.emplace_back(builtin.name);
    return names;
}

const model::Function* find_function(const model::Scenario& scenario, std::string_view name) {
    const auto found =
        std::ranges::find_if(scenario.functions, [&](const model::Function& one) { return one.name.text == name; });
    return found == scenario.functions.end() ? nullptr : &*found;
}

Type type_named(std::string_view name) {
    if (name == "number" || name == "Number") return number;
    if (name == "bool" || name == "Bool") return boolean;
    return name == "text" || name == "string" || name == "String" ? text : unknown;
}

Type evident_type(const syntax::Expr& expr) {
    using Kind = syntax::Expr::Kind;
    switch (expr.kind) {
    case Kind::number:
    case Kind::ticks: return number;
    case Kind::boolean: return boolean;
    case Kind::text:
    case Kind::format: return text;
    case Kind::conditional: return evident_type(*expr.parts[0]);
    case Kind::unary: return expr.op == Operator::negate ? number : boolean;
    case Kind::binary: return expr.op < Operator::equal ? number : boolean;
    default: return unknown;
    }
}

std::string_view plural_rule(std::string_view language, bool ordinal) {
    const std::string_view code = language.substr(0, language.find_first_of("-_"));
    for (const PluralRule& rule : ordinal ? std::span<const PluralRule>(ordinals) : cardinals) {
        if (code.size() == 2 && code.find(' ') == std::string_view::npos &&
            rule.languages.find(code) != std::string_view::npos)
            return rule.formula;
    }
    return {};
}

}  // namespace cbp::yarn
