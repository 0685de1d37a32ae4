#include "yarn/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "yarn/check.hpp"
#include "yarn/code.hpp"
#include "yarn/items.hpp"

namespace cbp::yarn {
namespace {

using Kind = Plan::Step::Kind;

constexpr double most_options = 1e6;

class PlanParser {
public:
    void read(Cursor& line) {
        const std::size_t from = line.skip_spaces();
        if (line.rest().empty() || line.sees("#")) return;
        if (line.take("---")) return end_run();
        const Name key = line.required_name("a step, such as 'line:'");
        if (!run_.span.known()) run_.span = key.span;
        if (key.text != "stop") line.expect(":");
        if (key.text == "set") {
            sets_.push_back(read_set(line));
        } else if (key.text == "node") {
            if (!run_.steps.empty())
                throw Mistake{key.span, "`node` must come before a run's steps", "begin another run with '---'"};
            run_.node = read_node_name(line);
        } else if (key.text == "saliency") {
            read_saliency(line.required_name("a strategy"));
        } else {
            Plan::Step step = read_step(key, line);
            step.span = line.span_from(from);
            add(std::move(step));
        }
        if (!line.sees("#") && !line.is_done()) line.expected("the end of the line");
    }

    Plan finish() {
        end_run();
        return std::move(plan_);
    }

private:
    static syntax::Statement read_set(Cursor& line) {
        const std::size_t from = line.skip_spaces();
        line.expect("$");
        const Name variable = line.required_name("a variable's name");
        line.expect("=");
        const std::optional<Expr> value = as_literal(line.expression());
        const Code code{line.span_from(from)};
        if (!value) throw Mistake{code.span, "a plan can only set a number, a string, true or false"};
        if (value->type == Type::text) return code.set(variable.text, code.text(value->name));
        return code.set(variable.text,
                        value->type == Type::number ? code.number(value->number) : code.boolean(value->number != 0));
    }

    void read_saliency(const Name& name) {
        const auto* found = std::ranges::find(saliency_names, name.text);
        if (found == saliency_names.end())
            throw Mistake{name.span, fmt::format("unknown strategy '{}'", name.text),
                          fmt::format("there are {}", fmt::join(saliency_names, ", "))};
        const auto saliency = static_cast<Saliency>(found - saliency_names.begin());
        if (plan_.saliency.value_or(saliency) != saliency)
            throw Mistake{name.span, "a change of strategy within one plan is not supported"};
        plan_.saliency = saliency;
    }

    // Yarn 3 puts the words in backticks; Yarn 2 takes the rest of the line.
    static void read_words(Cursor& line, Plan::Step& step) {
        constexpr std::string_view mark = "[disabled]";
        if (line.take("`")) {
            const std::size_t end = line.rest().find('`');
            if (end == std::string_view::npos)
                throw Mistake{line.span_from(line.place() - 1), "this '`' is never closed"};
            step.text = line.rest().substr(0, end);
            line.advance(end + 1);
            step.disabled = step.kind == Kind::option && line.take(mark);
            return;
        }
        std::string_view words = line.rest();
        line.advance(words.size());
        const auto trim = [&] { words = words.substr(0, words.find_last_not_of(" \t") + 1); };
        trim();
        step.disabled = step.kind == Kind::option && words.ends_with(mark);
        if (step.disabled) words.remove_suffix(mark.size());
        trim();
        if (words != "*") step.text = words;
    }

    static Plan::Step read_step(const Name& key, Cursor& line) {
        if (key.text == "stop") return {Kind::stop};
        if (key.text == "select") {
            const Expr place = line.expression();
            if (place.kind != Expr::Kind::number || place.number != std::floor(place.number) ||
                place.number > most_options)
                throw Mistake{place.span, "`select` takes the place of an option, from 1"};
            return {.kind = Kind::select, .place = static_cast<std::size_t>(place.number)};
        }
        if (key.text != "line" && key.text != "option" && key.text != "command")
            throw Mistake{key.span, fmt::format("unknown step '{}'", key.text),
                          "there are line, option, select, command, stop, set, node and saliency"};
        Plan::Step step{key.text == "line" ? Kind::line : key.text == "option" ? Kind::option : Kind::command};
        read_words(line, step);
        return step;
    }

    void add(Plan::Step step) {
        if (run_.steps.empty())
            run_.sets = std::exchange(sets_, {});
        else if (run_.steps.back().kind == Kind::stop)
            throw Mistake{step.span, "this run has already stopped", "begin another with '---'"};
        if (step.place != 0) step.sets = std::exchange(sets_, {});
        if (!sets_.empty()) {
            throw Mistake{std::exchange(sets_, {}).front().span, "a `set` here is not supported",
                          "put it at the start of a run, or just before a `select`"};
        }
        run_.steps.push_back(std::move(step));
    }

    void end_run() {
        if (!run_.steps.empty()) plan_.runs.push_back(std::move(run_));
        run_ = {};
    }

    Plan plan_;
    Plan::Run run_;
    syntax::Block sets_;
};

}  // namespace

std::optional<Plan> parse_plan(const Sources& sources, std::uint32_t file, Diagnostics& diagnostics) {
    PlanParser parser;
    Report report{diagnostics};
    for (Cursor& line : lines_of(sources, file)) {
        try {
            parser.read(line);
        } catch (const Mistake& mistake) {
            report.error(mistake.span, mistake.message, mistake.hint);
        }
    }
    Plan plan = parser.finish();
    if (report.sound && plan.runs.empty()) report.error({file, 0, 0}, "this plan has no steps", "the least is 'stop'");
    return report.sound ? std::optional(std::move(plan)) : std::nullopt;
}

void add_input(const Plan& plan, const Titles& titles, model::Scenario& scenario, Diagnostics& diagnostics) {
    // At the stand-in's rate a line takes a tick. The spare ones are for what a run with no `stop` goes on to say.
    constexpr double ticks_a_step = 3;
    constexpr double spare_ticks = 1000;
    double ticks = 0;
    for (const Plan::Run& run : plan.runs) {
        if (run.node && titles.find(run.node.text) == nullptr)
            diagnostics.error(run.node.span, fmt::format("there is no node '{}'", run.node.text),
                              titles.suggest(run.node.text, diagnostics));
        const Code code{run.span};
        model::InputStep talk{.span = run.span, .body = run.sets, .talk = code.name("narrator")};
        talk.body.push_back({.kind = syntax::Statement::Kind::assign,
                             .span = run.span,
                             .target = code.field(code.field(talk.talk, "Speaker"), "name"),
                             .value = code.text(run.node ? run.node.text : titles.usual_start().name)});
        scenario.input.push_back(std::move(talk));
        for (const Plan::Step& step : run.steps) {
            if (step.place != 0)
                scenario.input.push_back(
                    {.span = step.span, .body = step.sets, .choose = {std::to_string(step.place), step.span}});
        }
        ticks += ticks_a_step * static_cast<double>(run.steps.size() + 1) +
                 (run.steps.back().kind == Kind::stop ? 0 : spare_ticks);
    }
    scenario.duration = std::make_shared<const syntax::Expr>(
        syntax::Expr{.kind = syntax::Expr::Kind::ticks, .span = scenario.span, .number = ticks});
}

}  // namespace cbp::yarn
