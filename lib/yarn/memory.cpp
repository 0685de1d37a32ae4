#include "yarn/memory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace cbp::yarn {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

// The count from which `question`, as `parent` uses it, always has the same answer.
double enough_for(const Expr& question, const Expr* parent) {
    if (question.name == "visited") return 1;
    if (parent == nullptr || parent->kind != Expr::Kind::binary || parent->op < Operator::equal) return endless;
    const Expr& other = parent->parts[&question == parent->parts.data() ? 1 : 0];
    return other.kind == Expr::Kind::number ? std::max(std::floor(other.number) + 1, 1.0) : endless;
}

}  // namespace

Memory::Memory(const Script& script, std::size_t number, std::vector<model::Variable>& world)
    : number_(number), world_(world) {
    for (const model::Variable& variable : world) declared_.insert(variable.name.text);
    const auto note = [&](const Expr& expr) { note_questions(expr, nullptr); };
    const auto note_condition = [&](const Condition& condition) {
        if (condition.test) note(*condition.test);
    };
    for (const Declaration& declaration : script.declarations) note(declaration.value);
    for (const Node& node : script.nodes) {
        std::ranges::for_each(node.when, note_condition);
        for_each_statement(node.body, [&](const Statement& statement) {
            note(statement.value);
            std::ranges::for_each(statement.text.values, note);
            for (const Branch& branch : statement.branches) {
                std::ranges::for_each(branch.text.values, note);
                note_condition(branch.condition);
            }
        });
    }
    for (const Node& node : script.nodes) {
        for (const std::string& name : {node.title.text, full_name(node)}) {
            const double most = std::max(asked_[name], asked_of_any_);
            if (most > 0 && node.tracking.text != "never") most_visits_[name] = most;
        }
    }
}

void Memory::note_questions(const Expr& expr, const Expr* parent) {
    for (const Expr& part : expr.parts) note_questions(part, &expr);
    if (expr.kind != Expr::Kind::call || (expr.name != "visited" && expr.name != "visited_count") || expr.parts.empty())
        return;
    double& most = expr.parts[0].kind == Expr::Kind::text ? asked_[expr.parts[0].name] : asked_of_any_;
    most = std::max(most, enough_for(expr, parent));
}

void Memory::declare(const Name& name, ExprPtr value) {
    if (declared_.insert(name.text).second) world_.push_back({name, std::move(value)});
}

std::string Memory::hidden(const std::string& what, const ExprPtr& value) {
    std::string name = fmt::format("_yarn {} ({})", number_, what);
    declare({name, value->span}, value);
    return name;
}

std::string Memory::once(const Condition& condition) {
    std::string& name = once_[&condition];
    if (name.empty()) name = hidden(fmt::format("once {}", once_.size()), Code{condition.span}.boolean(false));
    return name;
}

std::string Memory::new_views(Span span) { return hidden(fmt::format("views {}", ++views_), Code{span}.number(0)); }

ExprPtr Memory::visits(const Code& code, const std::string& node) {
    return most_visits_.contains(node) ? code.world(hidden("visits to " + node, code.number(0))) : nullptr;
}

void Memory::count_visit(const Code& code, const std::string& node, syntax::Block& block) {
    const ExprPtr count = visits(code, node);
    if (!count) return;
    const ExprPtr more = code.apply(Operator::add, {count, code.number(1)});
    const double most = most_visits_.at(node);
    block.push_back(code.set(count->name.text, most == endless ? more : code.call("min", {more, code.number(most)})));
}

}  // namespace cbp::yarn
