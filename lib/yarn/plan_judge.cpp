#include "yarn/plan_judge.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace cbp::yarn {
namespace {

using Kind = Plan::Step::Kind;

// What a plan can tell of an event.
struct Happening {
    Kind kind = Kind::line;
    std::string words;  // in quotes
    bool disabled = false;

    bool operator==(const Happening&) const = default;
};

std::optional<Happening> happening_of(const trace::Event& event) {
    const std::string_view kind = event.kind();
    const std::string_view detail = event.detail();
    const std::string after_id(detail.substr(detail.find(' ') + 1));
    if (kind == "say" && event.subject() == "narrator") return Happening{Kind::line, after_id};
    if (kind == "option") return Happening{Kind::option, after_id, detail.starts_with('(')};
    if (kind == "cue") return Happening{Kind::command, std::string(detail)};
    if (kind == "offer") return Happening{Kind::select};
    if (kind == "talk" && detail.ends_with("-> FREE")) return Happening{Kind::stop};
    return std::nullopt;
}

std::string describe(const Happening& happening) {
    const std::string words = happening.words.empty() ? "" : " " + happening.words;
    switch (happening.kind) {
    case Kind::line: return "a line" + words;
    case Kind::option: return (happening.disabled ? "a disabled option" : "an option") + words;
    case Kind::command: return "a command" + words;
    case Kind::select: return "a choice";
    default: return "the end of the talk";
    }
}

}  // namespace

std::optional<PlanJudge> PlanJudge::of(const Sources& sources) {
    for (std::uint32_t file = 1; file <= sources.size(); ++file) {
        if (!sources.path(file).ends_with(plan_extension)) continue;
        Diagnostics reported_on_loading;
        if (std::optional<Plan> plan = parse_plan(sources, file, reported_on_loading))
            return PlanJudge(std::move(*plan));
    }
    return std::nullopt;
}

const Plan::Step* PlanJudge::pending() const {
    for (std::size_t run = run_; run < plan_.runs.size(); ++run) {
        const std::size_t step = run == run_ ? step_ : 0;
        if (step < plan_.runs[run].steps.size()) return &plan_.runs[run].steps[step];
    }
    return nullptr;
}

void PlanJudge::take(const trace::Event& event) {
    const std::optional<Happening> actual = happening_of(event);
    if (!actual || departure_ || run_ == plan_.runs.size()) return;
    const std::vector<Plan::Step>& steps = plan_.runs[run_].steps;
    // With every option disabled, the script goes on and nothing is chosen.
    while (step_ < steps.size() && steps[step_].kind == Kind::select && steps[step_].place == 0 &&
           actual->kind != Kind::select)
        ++step_;
    if (step_ < steps.size()) {
        const Plan::Step& step = steps[step_++];
        Happening expected{step.kind, step.kind == actual->kind && !step.text ? actual->words : "", step.disabled};
        if (step.text) append_quoted(expected.words, *step.text);
        const bool declines = step.kind == Kind::select && step.place == 0;
        if (expected != *actual || declines) {
            const std::string message =
                fmt::format("the plan expects {}, but the script has {}",
                            declines ? "no option to be enabled" : describe(expected), describe(*actual));
            departure_ = {{Severity::error, step.span, message, {}, {{event.rule, "the script is here"}}}, event.tick};
        }
    }
    if (actual->kind == Kind::stop) {
        ++run_;
        step_ = 0;
    }
}

}  // namespace cbp::yarn
