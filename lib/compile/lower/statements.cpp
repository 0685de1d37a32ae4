// Blocks, assignments and control flow.
#include <fmt/format.h>

#include "base/limits.hpp"
#include "compile/lower/constants.hpp"
#include "compile/lower/library.hpp"
#include "compile/lower/outside.hpp"
#include "compile/lower/reference.hpp"

namespace cbp::compile {
namespace {

using StatementKind = Statement::Kind;
using Probe = program::Probe::Kind;

void lower_block(Lowering& at, const syntax::Block& block) {
    const std::size_t outer = at.scope.locals.size();
    for (const Statement& statement : block) lower_statement(at, statement);
    at.scope.locals.shrink_to(outer);
}

// Of several blocks only one runs, so what one writes to `world` does not keep another from reading it.
class Alternatives {
public:
    explicit Alternatives(Lowering& at) : at_(at), before_(at.written), after_(at.written) {}
    Alternatives(const Alternatives&) = delete;
    Alternatives& operator=(const Alternatives&) = delete;
    ~Alternatives() { at_.written = std::move(after_); }

    void lower(const syntax::Block& block, Span span, const std::string& label) {
        at_.written = before_;
        at_.cover(Probe::branch, block.empty() ? span : block.front().span, label);
        lower_block(at_, block);
        after_.merge(at_.written);
        at_.written = before_;
    }

private:
    Lowering& at_;
    Names before_;
    Names after_;
};

void branch(Lowering& at, const Statement& statement) {
    Alternatives alternatives(at);
    const auto then = [&] { alternatives.lower(statement.body, statement.span, "then"); };
    if (!statement.has_else) return lower_when(at, statement.value.get(), then);
    const Operand condition = lower_condition(at, *statement.value);
    const Operand otherwise = at.negation(condition);
    at.when(condition, then);
    at.when(otherwise, [&] { alternatives.lower(statement.otherwise, statement.span, "else"); });
}

// Gives the case's value, or nothing after an error.
std::optional<double> label_of(Lowering& at, const Expr& label, Type type) {
    if (type.kind == Kind::unknown) return std::nullopt;
    if (type.kind == Kind::row && label.kind == Expr::Kind::name) {
        const Index<Id>& rows = at.compilation.rows[type.table];
        if (const Id* row = find_in(rows, label.name.text)) return *row;
        at.error(label.span, fmt::format("'{}' is not {}", label.name.text, at.compilation.describe(type)),
                 did_you_mean(label.name.text, keys_of(rows)));
        return std::nullopt;
    }
    if (type.kind == Kind::number) return constant_number(at.compilation, label, "a case");
    const Value value = lower_as(at, label, type, "a case");
    return value.is_constant() ? std::optional(at.program().number(value.word())) : std::nullopt;
}

void match(Lowering& at, const Statement& statement) {
    Value subject = at.snapshot(lower(at, *statement.value));
    if (subject.type.kind != Kind::row && subject.type.kind != Kind::unknown) {
        subject =
            at.expect(subject, Kind::number, statement.value->span, "what is matched, unless it is a table's row,");
    }
    Alternatives alternatives(at);
    std::set<double> seen;
    Operand matched = at.number(0);
    for (const syntax::Case& one : statement.cases) {
        const std::optional<double> label = label_of(at, *one.label, subject.type);
        if (label && !seen.insert(*label).second) at.error(one.label->span, "an earlier case has this value");
        const Operand matches = at.compare(Op::equal, subject.word(), at.number(label.value_or(0)));
        matched = at.either(matched, matches);
        at.when(matches, [&] { alternatives.lower(one.body, one.label->span, "case " + syntax::to_text(*one.label)); });
    }
    if (statement.has_else)
        return at.when(at.negation(matched), [&] { alternatives.lower(statement.otherwise, statement.span, "else"); });
    if (subject.type.kind != Kind::row) return;
    std::vector<std::string> missing;
    const model::Table& table = at.compilation.scenario.tables[subject.type.table];
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
        if (!seen.contains(static_cast<double>(row))) missing.push_back(table.rows[row].name.text);
    }
    if (!missing.empty())
        at.error(statement.value->span, fmt::format("`match` has no case for {}", fmt::join(missing, ", ")),
                 "add one, or an `else`");
}

// A later round reads what an earlier one wrote, wherever in the body the two stand.
void lower_rounds(Lowering& at, const Statement& statement) {
    const Names written_before = at.written;
    Names read_before = std::exchange(at.unit->reads, {});
    lower_block(at, statement.body);
    for (const std::string& name : at.unit->reads) {
        if (!at.written.contains(name) || written_before.contains(name)) continue;
        at.error(statement.value->span, fmt::format("{} is read after an earlier round has written it", name),
                 "an entity's writes to `world` land when the step ends; read it before the `repeat`, with `let`");
    }
    at.unit->reads.merge(read_before);
}

void repeat(Lowering& at, const Statement& statement) {
    const Operand wanted = at.arithmetic(Op::floor, lower_number(at, *statement.value, "the count of `repeat`"));
    const Operand in_all = at.arithmetic(Op::multiply, wanted, at.repetitions ? at.repetitions : at.number(1));
    Operand times = at.snapshot(wanted);
    const auto limit = [&](Operand count, std::size_t most, std::string_view what) {
        const Operand too_many = at.compare(Op::greater, count, at.number(static_cast<double>(most)));
        at.when(too_many, [&] {
            at.fault(statement.value->span, fmt::format("{} more often than the limit of {} times", what, most));
        });
        times = at.select(too_many, at.number(0), times);
    };
    limit(wanted, limits::repeats, "`repeat` would run");
    if (at.repetitions) limit(in_all, limits::nested_repeats, "`repeat`s within each other would run");

    const Operand counter = at.new_word();
    if (!at.repetitions && at.scope.owner != nullptr && at.scope.owner->vars.contains("i")) {
        at.error(statement.span, "the counter 'i' of `repeat` would hide the var of that name", "rename the var");
    }
    const Temporarily repetitions(at.repetitions, in_all);
    at.scope.locals.push_back({"i", {Kind::number, {counter}}});
    at.add({.op = Op::repeat, .out = counter, .a = times}, at.capture([&] { lower_rounds(at, statement); }));
    at.scope.locals.pop_back();
}

void assignment(Lowering& at, const Statement& statement) {
    const Reference target = refer(at, *statement.target);
    const Value value = lower(at, *statement.value);
    // Only what is constant as written counts, so that no pass can hide a race.
    const bool is_deferred = target.is_world && !at.scope.role.alone;
    at.writes_constant = is_deferred && unchanging_value(at.compilation, *statement.value).has_value();
    store(at, target, statement.op, value, statement.span);
}

void set_paused(Lowering& at, const Statement& statement) {
    const bool pauses = statement.kind == StatementKind::pause;
    if (!at.scope.role.alone)
        return at.emit({.kind = pauses ? Site::Kind::pause : Site::Kind::resume, .span = statement.span});
    const Operand paused = at.world_word(at.program().world.paused);
    at.when(at.compare(Op::equal, paused, at.number(pauses ? 0 : 1)), [&] {
        at.assign(paused, at.number(pauses ? 1 : 0));
        at.emit({.kind = Site::Kind::event,
                 .alone = true,
                 .span = statement.span,
                 .text = at.compilation.text(pauses ? "pause" : "resume")});
    });
}

void change_scene(Lowering& at, const Statement& statement) {
    const Id scene = scene_named(at, statement.name);
    const bool opens = statement.kind == StatementKind::open;
    if (opens && at.compilation.scenes.contains(statement.name.text) &&
        !at.compilation.scenario.scenes[scene].entities.empty()) {
        at.error(statement.name.span,
                 fmt::format("the scene '{}' has entities, so it cannot be opened above another", statement.name.text),
                 fmt::format("switch to it with `scene {}`", statement.name.text));
    }
    at.emit({.kind = opens ? Site::Kind::open : Site::Kind::scene, .span = statement.span, .id = scene});
}

void run_action(Lowering& at, const Statement& statement) {
    const auto* found = find_in(at.compilation.functions, statement.name.text);
    const bool calls = statement.kind == StatementKind::call;
    if (found == nullptr || (*found)->value) {
        const std::string hint = did_you_mean(statement.name.text, keys_of(at.compilation.functions));
        at.error(statement.name.span, fmt::format("unknown action '{}'", statement.name.text),
                 found != nullptr ? "that is an expression"
                 : !hint.empty()  ? hint
                 : calls          ? "declare it under `host`"
                                  : "declare it under `actions`");
        return;
    }
    if (calls != (*found)->host) {
        at.error(statement.span,
                 fmt::format("'{}' is declared under `{}`", statement.name.text, calls ? "actions" : "host"),
                 fmt::format("write `{} {}`", calls ? "run" : "call", statement.name.text));
    }
    with_function(at, **found, statement.arguments, statement.span, [&] {
        const Id hosted = hosted_id(at.compilation, statement.name.text);
        Code stand_in = at.capture([&] { lower_block(at, (*found)->body); });
        if (hosted == no_id) return at.append(std::move(stand_in));
        at.emit({.kind = Site::Kind::host, .span = statement.span, .id = hosted});
    });
}

bool only_reads(StatementKind kind) {
    return kind == StatementKind::log || kind == StatementKind::let || kind == StatementKind::branch ||
           kind == StatementKind::match || kind == StatementKind::repeat || kind == StatementKind::run;
}

}  // namespace

void lower_statement(Lowering& at, const Statement& statement) {
    const Descent descent(at.compilation, statement.span);
    const bool has_blocks = statement.kind >= StatementKind::branch;
    const Temporarily anchor(at.anchor, has_blocks ? statement.value->span : statement.span);
    if (at.scope.role.only_logs && !only_reads(statement.kind)) {
        at.error(statement.span, fmt::format("{} may only read and log", at.scope.role.no_draws),
                 "move this to the scene's `update`");
        return;
    }
    switch (statement.kind) {
    case StatementKind::assign: return assignment(at, statement);
    case StatementKind::let: return at.declare(statement.name, at.snapshot(lower(at, *statement.value)), "`let`");
    case StatementKind::send: return lower_send(at, statement);
    case StatementKind::push: return lower_push(at, statement);
    case StatementKind::spawn: return lower_spawn(at, statement);
    case StatementKind::add:
    case StatementKind::remove: return lower_change(at, statement);
    case StatementKind::destroy: return lower_destroy(at, statement);
    case StatementKind::scene:
    case StatementKind::open: return change_scene(at, statement);
    case StatementKind::close: return at.emit({.kind = Site::Kind::close, .span = statement.span});
    case StatementKind::pause:
    case StatementKind::resume: return set_paused(at, statement);
    case StatementKind::quit: return at.emit({.kind = Site::Kind::quit, .span = statement.span});
    case StatementKind::log: {
        // Its values may draw or fault, whether or not anyone reads the trace.
        const std::vector<Value> parts = lower_parts(at, *statement.value);
        if (at.program().traces) at.emit({.kind = Site::Kind::log, .span = statement.span}, parts);
        return;
    }
    case StatementKind::call:
    case StatementKind::run: return run_action(at, statement);
    case StatementKind::branch: return branch(at, statement);
    case StatementKind::match: return match(at, statement);
    case StatementKind::repeat: return repeat(at, statement);
    }
}

void lower_unit(Lowering& at, Unit& unit, const syntax::Block& block) {
    if (block.empty()) return;
    at.when(at.running(), [&] {
        const Temporarily current(at.unit, &unit);
        const Temporarily written(at.written, {});
        const Temporarily has_written(at.has_written, at.variable(at.number(0)));
        lower_block(at, block);
    });
}

void lower_unit(Lowering& at, const syntax::Block& block) {
    if (!block.empty()) lower_unit(at, at.new_unit(), block);
}

}  // namespace cbp::compile
