// Watches, expectations and metrics. What they remember is in the world's columns, so they run on many worlds at once.
#include <fmt/format.h>

#include "base/limits.hpp"
#include "compile/generate/generate.hpp"
#include "compile/lower/constants.hpp"
#include "compile/lower/library.hpp"

namespace cbp::compile {
namespace {

using model::Expectation;
using program::TraceCheck;

class Checks {
public:
    explicit Checks(Compilation& compilation)
        : compilation_(compilation),
          program_(compilation.program),
          each_tick_(Lowering::of_world(compilation, Role::observer("`watch`"))),
          at_end_(Lowering::of_world(compilation, Role::observer("an expectation"))),
          tick_(Compilation::world_column(program_.world.tick)) {}

    bool generate() {
        const model::Scenario& scenario = compilation_.scenario;
        Code observers = each_tick_.capture([&] {
            for (const model::Watch& watch : scenario.watches) add_watch(watch);
            each_tick_.scope.role = at_end_.scope.role;
            for (const Expectation& expectation : scenario.expectations) add_expectation(expectation);
            each_tick_.scope.role = at_end_.scope.role = Role::observer("a metric");
            std::vector<Value> values;
            for (const model::Metric& metric : scenario.metrics) add_metric(metric, values);
            if (!values.empty()) at_end_.emit({.kind = Site::Kind::answer}, values);
        });
        const bool only_the_clock = observers.empty() && !scenario.until;
        Lowering& at = each_tick_;
        at.append(std::move(observers));
        at.scope.role = Role::observer("`until`");
        Operand ends = scenario.until ? lower_condition(at, *scenario.until, "`until`") : at.number(0);
        if (compilation_.survey.quits) ends = at.either(ends, at.to_condition(at.world_word(program_.world.quitting)));
        ends = at.either(ends, at.compare(Op::greater_equal, tick_, at.number(static_cast<double>(program_.duration))));
        at.when(ends, [&] { at.emit({.kind = Site::Kind::finish}); });
        program_.check = at.finish("check");
        program_.conclude = at_end_.finish("conclude");
        return only_the_clock;
    }

private:
    Value memory(const std::string& name, Type type) {
        Value value{type};
        program::Slot slot{name, type, {}, {}, program::Slot::Role::observer};
        for (unsigned part = 0; part < type.width(); ++part) {
            value.words[part] = slot.words.emplace_back(Operand::column(compilation_.add_column(program::world_table)));
        }
        program_.shapes[program::world_table].slots.push_back(std::move(slot));
        return value;
    }
    Operand flag(std::string_view what) {
        return memory(fmt::format("check {} ({})", check_, what), Kind::number).word();
    }
    static Operand unset(Lowering& at, Operand flag) { return at.compare(Op::equal, flag, at.number(0)); }

    void add_watch(const model::Watch& watch) {
        Lowering& at = each_tick_;
        Value value = lower(at, *watch.value);
        value.words[0] = value.type.kind == Kind::entity ? living(at, value) : at.to_word(value.word());
        const Value last = memory(fmt::format("watch {}", ++watches_), value.type);
        // An entity that has since been destroyed must differ from none here.
        const Operand same =
            value.type.kind == Kind::entity ? at.compare(Op::same, value.word(), last.word()) : equal(at, value, last);
        at.when(at.either(at.negation(same), unset(at, tick_)), [&] {
            for (unsigned part = 0; part < value.type.width(); ++part) at.assign(last.words[part], value.words[part]);
            if (!program_.traces) return;
            at.emit({.kind = Site::Kind::event,
                     .alone = true,
                     .span = watch.value->span,
                     .text = compilation_.text("watch " + watch.label + " = ")},
                    {value});
        });
    }

    static Operand ticks_of(Lowering& at, const Expr& time) {
        const Temporarily anchor(at.anchor, time.span);
        return at.arithmetic(Op::max, at.ticks_in(lower_setting(at, time, "the time of an expectation")), at.number(0));
    }

    void add_trace_check(const Expectation& expectation) {
        TraceCheck check{.id = check_, .golden = expectation.golden};
        check.kind = expectation.kind == Expectation::Kind::trace      ? TraceCheck::Kind::golden
                     : expectation.kind == Expectation::Kind::sequence ? TraceCheck::Kind::sequence
                                                                       : TraceCheck::Kind::count;
        for (const syntax::Name& pattern : expectation.patterns) check.patterns.push_back(pattern.text);
        constexpr std::uint64_t most = std::uint64_t{1} << 53;
        const auto bound = [&](const ExprPtr& expr, std::uint64_t by_default) {
            return static_cast<double>(expr ? constant_count(compilation_, *expr, "count", most) : by_default);
        };
        check.min = bound(expectation.min, expectation.max ? 0 : 1);
        check.max = bound(expectation.max, most);
        program_.trace_checks.push_back(std::move(check));
    }

    // Each fails at most once. `settled_` says that it has its verdict, `tested_` that it was put to the test.
    void add_expectation(const Expectation& expectation) {
        using Kind = Expectation::Kind;
        check_ = static_cast<Id>(program_.checks.size());
        program_.checks.push_back({expectation.span, "`" + expectation.text + "`"});
        if (expectation.kind >= Kind::sequence) return add_trace_check(expectation);

        settled_ = flag("settled");
        tested_ = flag("tested");
        Lowering& at = expectation.kind == Kind::finally ? at_end_ : each_tick_;
        const Operand in_scene = expectation.scene ? is_in_scene(at, expectation.scene) : at.number(1);
        const Expr& condition = *expectation.condition;
        std::string untested = fmt::format("the scene '{}' was never running when it applied", expectation.scene.text);
        at.when(unset(at, settled_), [&] {
            if (expectation.kind == Kind::eventually) return add_eventually(expectation, in_scene);
            if (expectation.kind == Kind::whenever) return add_whenever(expectation, in_scene);
            const Operand applies = expectation.kind == Kind::at
                                        ? at.compare(Op::equal, tick_, ticks_of(at, *expectation.time))
                                        : at.number(1);
            at.when(at.both(in_scene, applies), [&] {
                if (expectation.scene || expectation.kind == Kind::at) at.assign(tested_, at.number(1));
                const Operand holds = lower_condition(at, condition);
                const bool never = expectation.kind == Kind::never;
                at.when(never ? holds : at.negation(holds),
                        [&] { fail(at, &condition, {at.text(never ? "it was true" : "it was false")}); });
            });
        });

        if (expectation.kind == Kind::eventually) {
            const Operand here = expectation.scene ? is_in_scene(at_end_, expectation.scene) : at_end_.number(1);
            at_end_.when(unset(at_end_, settled_),
                         [&] { fail_where(at_end_, here, condition, {at_end_.text("it never held")}); });
        } else if (expectation.scene || expectation.kind == Kind::at || expectation.kind == Kind::whenever) {
            if (expectation.kind == Kind::whenever) untested = "its condition never turned true";
            if (expectation.kind == Kind::at && !expectation.scene) untested = "the run ended before that time";
            at_end_.when(unset(at_end_, tested_),
                         [&] { fail(at_end_, nullptr, {at_end_.text("it was never put to the test: " + untested)}); });
        }
    }

    void fail(Lowering& at, const Expr* condition, const std::vector<Value>& reason) {
        at.assign(settled_, at.number(1));
        fail_check(at, check_, condition, reason);
    }

    // Outside its scene the condition may not be readable, so its values are shown only inside.
    void fail_where(Lowering& at, Operand in_scene, const Expr& condition, const std::vector<Value>& reason) {
        const Operand outside = at.negation(in_scene);
        at.when(in_scene, [&] { fail(at, &condition, reason); });
        at.when(outside, [&] { fail(at, nullptr, reason); });
    }

    void add_eventually(const Expectation& expectation, Operand in_scene) {
        Lowering& at = each_tick_;
        at.when(in_scene,
                [&] { lower_when(at, expectation.condition.get(), [&] { at.assign(settled_, at.number(1)); }); });
        if (!expectation.time) return;
        const Operand late = at.compare(Op::greater_equal, tick_, ticks_of(at, *expectation.time));
        at.when(at.both(late, unset(at, settled_)),
                [&] { fail_where(at, in_scene, *expectation.condition, {at.text("it had not held by then")}); });
    }

    // One `then` answers all the triggers that are waiting, so only the first has to be remembered.
    void add_whenever(const Expectation& expectation, Operand in_scene) {
        Lowering& at = each_tick_;
        const Operand was_true = flag("was true");
        const Operand waiting = flag("waiting");
        const Operand since = flag("since");
        const Operand is_true = at.condition_variable(at.number(0));
        at.when(in_scene, [&] { at.assign(is_true, lower_condition(at, *expectation.condition)); });
        at.when(at.both(is_true, at.both(unset(at, was_true), unset(at, waiting))), [&] {
            for (const Operand set : {tested_, waiting}) at.assign(set, at.number(1));
            at.assign(since, tick_);
        });
        at.assign(was_true, at.to_word(is_true));
        // Leaving the scene ends the wait.
        at.when(at.negation(in_scene), [&] { at.assign(waiting, at.number(0)); });
        at.when(at.to_condition(waiting), [&] {
            const Operand holds = lower_condition(at, *expectation.then);
            const Operand deadline =
                at.arithmetic(Op::add, since, expectation.time ? ticks_of(at, *expectation.time) : at.number(0));
            at.when(at.both(at.negation(holds), at.compare(Op::greater_equal, tick_, deadline)), [&] {
                fail(at, expectation.then.get(),
                     {at.text("it turned true on tick "),
                      {Kind::number, {since}},
                      at.text(", and `then` did not hold in time")});
            });
            at.when(holds, [&] { at.assign(waiting, at.number(0)); });
        });
    }

    void add_metric(const model::Metric& metric, std::vector<Value>& values) {
        using MetricKind = model::Metric::Kind;
        Value has_value{Kind::boolean, {at_end_.number(1)}};
        Value value = at_end_.unknown(Kind::number);
        if (metric.kind == MetricKind::final) {
            value = lower(at_end_, *metric.value);
        } else if (metric.kind == MetricKind::events) {
            program_.trace_checks.push_back(
                {TraceCheck::Kind::metric, static_cast<Id>(program_.metrics.size()), {metric.pattern}});
        } else {
            value = memory("metric " + metric.name.text, Kind::number);
            if (metric.kind == MetricKind::first)
                has_value = memory("metric " + metric.name.text + " (known)", Kind::boolean);
            follow(metric, value.word(), has_value.word());
            if (metric.kind == MetricKind::first || metric.kind == MetricKind::time)
                value.words[0] = at_end_.seconds_in(value.word());
        }
        program_.metrics.push_back({metric.name.text, value.type});
        values.insert(values.end(), {has_value, value});
    }

    // Keeps a metric of the whole run up to date. Times are kept in ticks.
    void follow(const model::Metric& metric, Operand value, Operand known) {
        Lowering& at = each_tick_;
        const Temporarily anchor(at.anchor, metric.value->span);
        if (metric.kind == model::Metric::Kind::first) {
            at.when(unset(at, known), [&] {
                lower_when(at, metric.value.get(), [&] {
                    at.assign(known, at.number(1));
                    at.assign(value, at.world_word(program_.world.played));
                });
            });
        } else if (metric.kind == model::Metric::Kind::time) {
            const Operand played =
                at.both(at.to_condition(at.world_word(program_.world.playing)), at.to_condition(tick_));
            at.when(played, [&] {
                lower_when(at, metric.value.get(),
                           [&] { at.assign(value, at.arithmetic(Op::add, value, at.number(1))); });
            });
        } else {
            const Operand now = lower_number(at, *metric.value, "a metric's `highest` or `lowest`");
            const Operand best =
                at.arithmetic(metric.kind == model::Metric::Kind::highest ? Op::max : Op::min, value, now);
            at.assign(value, at.select(unset(at, tick_), now, best));
        }
    }

    Compilation& compilation_;
    program::Program& program_;
    Lowering each_tick_;
    Lowering at_end_;
    Operand tick_;
    std::size_t watches_ = 0;
    Id check_ = 0;
    Operand settled_, tested_;
};

}  // namespace

void fail_check(Lowering& at, Id check, const Expr* condition, const std::vector<Value>& reason) {
    if (condition != nullptr) {
        const Temporarily notes(at.notes, Lowering::Notes::always);
        lower(at, *condition);
    }
    at.emit({.kind = Site::Kind::failure, .id = check}, reason);
}

bool generate_checks(Compilation& compilation) { return Checks(compilation).generate(); }

}  // namespace cbp::compile
