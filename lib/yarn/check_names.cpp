#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "yarn/check.hpp"

namespace cbp::yarn {
namespace {

void check_titles(std::vector<Node>& nodes, Report& report) {
    std::map<std::string, std::vector<const Node*>> by_title;
    std::map<std::string, Span> members;
    for (Node& node : nodes) {
        const std::string& title = node.title.text;
        std::vector<const Node*>& group = by_title[title];
        group.push_back(&node);
        if (group.size() > 1 && node.when.empty() && group.front()->when.empty()) {
            report.repeated(node.title.span, fmt::format("there is already a node called '{}'", title),
                            group.front()->title.span,
                            "rename one, or make them a group by giving each a `when` header");
        } else if (group.size() > 1 && (node.when.empty() || group.front()->when.empty())) {
            report.repeated(node.title.span,
                            fmt::format("'{}' names both a node group and a node with no `when` header", title),
                            group.front()->title.span, "every node of a group needs one, such as `when: always`");
        }
        if (node.tracking && node.tracking.text != "always" && node.tracking.text != "never")
            report.error(node.tracking.span, "`tracking` is 'always' or 'never'");
        if (node.when.empty()) continue;
        if (!node.subtitle) node.subtitle = {std::to_string(group.size()), node.title.span};
        if (const auto [first, is_new] = members.emplace(title + "." + node.subtitle.text, node.subtitle.span);
            !is_new) {
            report.repeated(node.subtitle.span,
                            fmt::format("the group '{}' already has the subtitle '{}'", title, node.subtitle.text),
                            first->second);
        }
    }
}

void check_shadow(const Branch& line, const std::map<std::string, const Branch*>& by_id, const Sources& sources,
                  Report& report) {
    const auto source = by_id.find(line.shadow.text);
    if (source == by_id.end()) {
        report.error(line.shadow.span, fmt::format("there is no line '#line:{}' for this to shadow", line.shadow.text));
    } else if (!line.text.values.empty()) {
        report.error(line.text.span, "a shadow line cannot have expressions in it");
    } else if (sources.text(line.text.span) != sources.text(source->second->text.span)) {
        report.repeated(line.text.span, "a shadow line must have the same words as its source",
                        source->second->text.span);
    }
}

void check_line_ids(const std::vector<Node>& nodes, const Sources& sources, Report& report) {
    std::map<std::string, const Branch*> by_id;
    std::vector<const Branch*> shadows;
    for (const Node& node : nodes) {
        for_each_statement(node.body, [&](const Statement& statement) {
            for (const Branch& line : statement.branches) {
                if (line.shadow) shadows.push_back(&line);
                if (!line.id) continue;
                if (const auto [first, is_new] = by_id.emplace(line.id.text, &line); !is_new)
                    report.repeated(line.id.span, fmt::format("another line has the id '{}'", line.id.text),
                                    first->second->id.span);
                if (statement.kind == Statement::Kind::options &&
                    line.id.text.find_first_of(",()") != std::string::npos)
                    report.error(line.id.span, "the id of an option cannot have ',' or brackets in it",
                                 "offers are written with those");
            }
        });
    }
    for (const Branch* line : shadows) check_shadow(*line, by_id, sources, report);
}

void check_cases(Enum& enumeration, Report& report) {
    std::vector<Enum::Case>& cases = enumeration.cases;
    const bool has_raw = std::ranges::any_of(cases, [](const Enum::Case& one) { return one.raw.has_value(); });
    std::map<std::string, Span> names;
    std::map<std::pair<double, std::string>, Span> values;
    std::optional<Expr::Kind> kind;
    for (Enum::Case& one : cases) {
        if (const auto [first, is_new] = names.emplace(one.name.text, one.name.span); !is_new)
            report.repeated(one.name.span, fmt::format("the enum already has a case '{}'", one.name.text),
                            first->second);
        if (!has_raw) one.raw = Expr{.span = one.name.span, .number = static_cast<double>(&one - cases.data())};
        const std::optional<Expr> raw = one.raw ? as_literal(*one.raw) : std::nullopt;
        if (!one.raw) {
            report.error(one.name.span, "this case needs a raw value, as others of its enum have one");
        } else if (!raw || raw->kind == Expr::Kind::boolean) {
            report.error(one.raw->span, one.raw->kind == Expr::Kind::member
                                            ? "a raw value cannot be the case of an enum"
                                            : "a raw value must be a constant number or string");
        } else if (kind.value_or(raw->kind) != raw->kind) {
            report.error(raw->span, "the raw values of an enum must be all numbers or all strings");
        } else if (const auto [first, is_new] = values.emplace(std::pair(raw->number, raw->name), raw->span); !is_new) {
            report.repeated(raw->span, "another case has this raw value", first->second);
        } else {
            kind = raw->kind;
            one.raw = raw;
        }
    }
}

void warn_of_dead_lines(const Block& block, Diagnostics& diagnostics) {
    for (const Statement& statement : block) {
        for (const Branch& branch : statement.branches) warn_of_dead_lines(branch.body, diagnostics);
    }
    const auto leaves = [](Statement::Kind kind) {
        return kind == Statement::Kind::jump || kind == Statement::Kind::back || kind == Statement::Kind::stop;
    };
    const auto last = std::ranges::find_if(block, leaves, &Statement::kind);
    if (last != block.end() && last + 1 != block.end())
        diagnostics.add(
            {Severity::warning, last[1].span, "this is never reached", {}, {{last->span, "the node is left here"}}});
}

}  // namespace

std::optional<Expr> as_literal(const Expr& expr) {
    Expr literal{.kind = expr.kind, .span = expr.span, .number = expr.number, .name = expr.name};
    if (expr.kind == Expr::Kind::unary && expr.op == Operator::negate && expr.parts[0].kind == Expr::Kind::number)
        literal = {.span = expr.span, .number = -expr.parts[0].number};
    switch (literal.kind) {
    case Expr::Kind::number: literal.type = Type::number; return literal;
    case Expr::Kind::text: literal.type = Type::text; return literal;
    case Expr::Kind::boolean: literal.type = Type::boolean; return literal;
    default: return std::nullopt;
    }
}

bool check_names(Script& script, const Sources& sources, Diagnostics& diagnostics) {
    Report report{diagnostics};
    check_titles(script.nodes, report);
    check_line_ids(script.nodes, sources, report);
    std::map<std::string, Span> enums;
    for (Enum& enumeration : script.enums) {
        const Name& name = enumeration.name;
        if (const auto [first, is_new] = enums.emplace(name.text, name.span); !is_new)
            report.repeated(name.span, fmt::format("there is already an enum called '{}'", name.text), first->second);
        check_cases(enumeration, report);
    }
    for (const Node& node : script.nodes) warn_of_dead_lines(node.body, diagnostics);
    return report.sound;
}

}  // namespace cbp::yarn
