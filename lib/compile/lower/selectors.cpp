// Selectors, and the functions that fold them.
#include <fmt/format.h>

#include "compile/lower/library.hpp"
#include "compile/lower/reference.hpp"

namespace cbp::compile {
namespace {

using Fold = program::Query::Fold;

struct Folded {
    Operand count;
    Value result;  // a candidate, or a value of the type that the body gave
};

// Each part of an `and` sifts by itself, so that a pass can tell which parts never change.
void sift(Lowering& at, const Expr& where) {
    if (where.kind == Expr::Kind::binary && where.op == syntax::Operator::logical_and) {
        const Descent descent(at.compilation, where.span);
        sift(at, *where.parts[0]);
        return sift(at, *where.parts[1]);
    }
    const Operand passes = lower_condition(at, where, "`where`");
    if (!at.is(passes, 1)) at.add({.op = Op::keep, .a = passes.is_constant() ? at.condition_variable(passes) : passes});
}

// Gives the type of the candidates.
Type describe_candidates(Lowering& at, const syntax::Selector& selector, bool by_distance, program::Query& query,
                         Instruction& in) {
    Compilation& compilation = at.compilation;
    const syntax::Name& kind = selector.kind;
    if (const Id* table = find_in(compilation.tables, kind.text)) {
        if (by_distance)
            at.error(kind.span, fmt::format("the rows of '{}' are nowhere, so they have no distance", kind.text));
        query.rows = static_cast<Id>(compilation.scenario.tables[*table].rows.size());
        return {Kind::row, *table};
    }
    if (kind.text == "_Speaker")
        query.kind = compilation.kind_with_part(model::Builtin::speaker);
    else if (compilation.check_kind(kind))
        query.kind = compilation.kind(kind.text);
    if (!by_distance) return Kind::entity;
    if (at.scope.role.who != Role::Who::entity) {
        at.error(kind.span, "`within` and `nearest` measure from the entity that runs the code, and none runs this",
                 "write `where distance(it, NAME) <= R`, or `best(distance(it, NAME) for KIND)`");
        return Kind::entity;
    }
    const Value origin =
        at.expect(load(at, own_member(at, "Transform", {"position", kind.span})), Kind::vec, kind.span);
    std::ranges::copy(origin.words, in.inputs.begin());
    query.position = position_field(compilation);
    in.site = compilation.fault(at.visible(kind.span), "position", Site::Kind::read_fault);
    return Kind::entity;
}

// `body` runs for each candidate that passes, and may give a value to fold.
Folded run_query(Lowering& at, const syntax::Selector& selector, Fold fold, Operand threshold,
                 const std::function<std::optional<Value>(const Value&)>& body) {
    const Temporarily no_draws(at.scope.role.no_draws, std::string_view("a selector"));
    const Temporarily no_notes(at.notes, Lowering::Notes::none);
    program::Query query{
        .fold = fold, .table = at.scope.plan->table, .alone = at.scope.role.alone || at.scope.creating};
    Instruction in{.op = Op::query, .out = at.new_word(), .b = threshold, .inputs = std::vector<Operand>(3)};
    if (selector.within) in.a = lower_number(at, *selector.within, "the distance after `within`");
    const Value candidate{describe_candidates(at, selector, selector.within || fold == Fold::nearest, query, in),
                          {in.out}};

    Folded folded{in.outputs.emplace_back(at.new_word()), {candidate.type}};
    at.scope.locals.push_back({"it", candidate});
    Code code = at.capture([&] {
        if (selector.where) sift(at, *selector.where);
        const std::optional<Value> value = body(candidate);
        if (!value) return;
        at.add({.op = Op::yield, .inputs = {value->all().begin(), value->all().end()}});
        if (fold != Fold::best && fold != Fold::pick) folded.result.type = value->type;
    });
    at.scope.locals.pop_back();

    for (unsigned part = 0; part < folded.result.type.width(); ++part)
        folded.result.words[part] = in.outputs.emplace_back(at.new_word());
    in.id = static_cast<Id>(at.program().queries.size());
    at.program().queries.push_back(query);
    at.add(std::move(in), std::move(code));
    return folded;
}

Folded fold_values(Lowering& at, const Expr& expr, Fold fold, Operand threshold = {}) {
    return run_query(at, expr.selector, fold, threshold, [&](const Value&) -> std::optional<Value> {
        if (expr.parts.empty()) return std::nullopt;
        const Value value = lower(at, *expr.parts[0]);
        if (value.type.kind == Kind::vec && fold == Fold::sum && expr.name.text != "pick") return value;
        return at.expect(value, Kind::number, expr.parts[0]->span, fmt::format("what `{}` folds", expr.name.text));
    });
}

void fault_if(Lowering& at, Operand condition, const Expr& expr, std::string_view reason) {
    at.when(condition, [&] { at.fault(expr.span, fmt::format("`{}` has no result: {}", expr.name.text, reason)); });
}

void require_some(Lowering& at, const Folded& folded, const Expr& expr) {
    fault_if(at, at.compare(Op::equal, folded.count, at.number(0)), expr, "nothing is selected");
}

// Adding many numbers can overflow, and the query does not look.
Value sum_of(Lowering& at, Value sum) {
    for (unsigned part = 0; part < sum.type.width(); ++part) {
        sum.words[part] = at.word_of({.op = Op::add, .site = at.overflow(), .a = sum.words[part], .b = at.number(0)});
    }
    return sum;
}

Value pick(Lowering& at, const Expr& expr) {
    const Operand total = sum_of(at, fold_values(at, expr, Fold::sum).result).word();
    const Operand has_weight = at.compare(Op::greater, total, at.number(0));
    Value picked{{}, {at.variable(at.number(0))}};
    at.when(has_weight, [&] {
        const Value chosen =
            fold_values(at, expr, Fold::pick, at.arithmetic(Op::multiply, draw(at, expr.name), total)).result;
        picked.type = chosen.type;
        at.assign(picked.word(), chosen.word());
    });
    if (picked.type.kind == Kind::row) fault_if(at, at.negation(has_weight), expr, "no row has any weight");
    return picked;
}

}  // namespace

Value lower_fold(Lowering& at, const Expr& expr) {
    const std::string& name = expr.name.text;
    if (at.scope.role.who == Role::Who::nobody) {
        return at.error(expr.span, "a selector cannot be used in a value that must be known before the run");
    }
    if (name == "count") return {Kind::number, {fold_values(at, expr, Fold::count).count}};
    if (name == "any")
        return {Kind::boolean, {at.compare(Op::greater, fold_values(at, expr, Fold::any).count, at.number(0))}};
    if (name == "nearest") return fold_values(at, expr, Fold::nearest).result;
    if (name == "sum") return sum_of(at, fold_values(at, expr, Fold::sum).result);
    if (name == "pick") return pick(at, expr);

    const Fold fold = name == "mean"      ? Fold::sum
                      : name == "lowest"  ? Fold::lowest
                      : name == "highest" ? Fold::highest
                                          : Fold::best;
    const Folded folded = fold_values(at, expr, fold);
    if (folded.result.type.kind != Kind::entity) require_some(at, folded, expr);
    if (fold != Fold::sum) return folded.result;
    return combine(at, syntax::Operator::divide, sum_of(at, folded.result), {Kind::number, {folded.count}}, expr.span);
}

void for_each_selected(Lowering& at, const syntax::Selector& selector, const std::function<void(const Value&)>& body) {
    run_query(at, selector, Fold::each, {}, [&](const Value& candidate) {
        body(at.expect(candidate, Kind::entity, selector.kind.span, "whoever is sent a command"));
        return std::nullopt;
    });
}

}  // namespace cbp::compile
