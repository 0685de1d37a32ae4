// Lowers a dialogue that is written as steps. Each becomes one beat, so that a step's number is its position.
#include <fmt/format.h>

#include "compile/generate/beats.hpp"

namespace cbp::compile {
namespace {

using model::Step;
using program::Beat;
using Probe = program::Probe::Kind;

Beat::Kind beat_for(Step::Kind kind) {
    switch (kind) {
    case Step::Kind::start: return Beat::Kind::jump;
    case Step::Kind::node: return Beat::Kind::node;
    case Step::Kind::say:
    case Step::Kind::wait:
    case Step::Kind::answer: return Beat::Kind::say;
    case Step::Kind::offer: return Beat::Kind::offer;
    case Step::Kind::branch: return Beat::Kind::branch;
    case Step::Kind::leave: return Beat::Kind::leave;
    case Step::Kind::call: return Beat::Kind::call;
    case Step::Kind::back: return Beat::Kind::back;
    default: return Beat::Kind::run;
    }
}

void trace(Lowering& at, Span span, const std::string& opening, const std::vector<Value>& parts) {
    if (at.program().traces)
        at.emit({.kind = Site::Kind::log, .span = span, .text = at.compilation.text(opening)}, parts);
}

void follow_edges(Lowering& at, const Step& step) {
    for (const Statement& statement : step.body) lower_statement(at, statement);
    at.leavable([&] {
        for (const model::Edge& edge : step.edges) {
            lower_when(at, edge.when.get(), [&] {
                answer(at, {at.number(edge.to == model::Edge::end ? end_of_talk : edge.to)});
                at.leave();
            });
        }
        if (step.kind == Step::Kind::start)
            at.fault(step.span, fmt::format("no edge holds at the start of '{}'", at.scope.dialogue->name.text));
    });
}

// Ids say little in a script, so the trace shows each reply's words too.
void offer(Lowering& at, const Step& step) {
    const std::vector<Step>& steps = at.scope.dialogue->steps;
    std::vector<Operand> statuses;
    Operand any = at.number(0);
    for (const model::Edge& edge : step.edges) {
        const std::string& id = steps[edge.to].reply;
        const Operand status = statuses.emplace_back(at.variable(at.number(Beat::Reply::disabled)));
        lower_rule(at, edge.span, "reply " + id, {}, edge.when.get(),
                   [&] { at.assign(status, at.number(Beat::Reply::enabled)); });
        const Operand enabled = at.compare(Op::equal, status, at.number(Beat::Reply::enabled));
        const std::vector<Value> words = lower_parts(at, *steps[edge.to + 1].value);
        at.when(enabled, [&] { trace(at, edge.span, fmt::format("option {} ", id), words); });
        at.when(at.negation(enabled), [&] { trace(at, edge.span, fmt::format("option ({}) ", id), words); });
        any = at.either(any, enabled);
    }
    for (Operand& status : statuses) status = at.select(any, status, at.number(Beat::Reply::hidden));
    answer(at, statuses);
}

void lower_step(Lowering& at, const Step& step) {
    switch (step.kind) {
    case Step::Kind::node: return at.cover(Probe::node, step.span, step.node);
    case Step::Kind::reply: at.cover(Probe::reply, step.span, step.reply); [[fallthrough]];
    case Step::Kind::run: return lower_unit(at, step.body);
    case Step::Kind::say:
        at.cover(Probe::line, step.span, step.node);
        return say(at, {step.span, step.value}, step.node);
    case Step::Kind::answer: return say(at, {step.span, step.value, nullptr, true}, step.reply);
    case Step::Kind::cue:
        trace(at, step.span, "cue ", lower_parts(at, *step.value));
        if (!step.body.empty() && at.compilation.survey.handled.contains(step.body.front().name.text))
            lower_unit(at, step.body);
        return;
    case Step::Kind::wait: {
        const Temporarily anchor(at.anchor, step.span);
        return answer(at, {at.ticks_in(lower_number(at, *step.value, "the time to wait"))});
    }
    case Step::Kind::offer: return offer(at, step);
    case Step::Kind::back: return;
    default: return follow_edges(at, step);
    }
}

}  // namespace

program::Script script_of_steps(Compilation& compilation, const Plan& plan, const model::Dialogue& dialogue) {
    program::Script script{.name = compilation.text(dialogue.name.text), .depth = dialogue.depth};
    for (const Step& step : dialogue.steps) {
        Beat& beat = script.beats.emplace_back(make_beat(compilation, plan, dialogue, beat_for(step.kind), step.node,
                                                         step.span, [&](Lowering& at) { lower_step(at, step); }));
        beat.is_reply = step.kind == Step::Kind::answer;
        if (step.kind != Step::Kind::offer) continue;
        for (const model::Edge& edge : step.edges)
            beat.replies.push_back(
                {compilation.text(dialogue.steps[edge.to].reply), static_cast<Id>(edge.to), edge.span});
    }
    return script;
}

}  // namespace cbp::compile
