// What a scenario tells of itself.
#include <fmt/format.h>

#include "api/loaded.hpp"
#include "base/float_mode.hpp"
#include "compile/compilation.hpp"
#include "syntax/encoding.hpp"
#include "syntax/parse.hpp"
#include "syntax/to_yaml.hpp"

namespace cbp {
namespace api {
namespace {

Machine::Transition describe(const model::Transition& transition, const Sources& sources) {
    std::vector<std::string> words;
    words.reserve(transition.on.size());
    for (const syntax::Name& command : transition.on) words.push_back((words.empty() ? "on " : "or ") + command.text);
    if (transition.after) words.push_back("after " + syntax::one_line(sources.text(transition.after->span)));
    if (transition.when) words.push_back("when " + syntax::to_text(*transition.when));
    if (transition.to_previous) words.emplace_back("to previous");
    return {transition.to, fmt::format("{}", fmt::join(words, " ")), sources.locate(transition.span).line};
}

std::string in_utf8(const std::u32string& characters) {
    std::string text;
    for (const char32_t character : characters) text += syntax::to_utf8(character);
    return text;
}

Span span_in(const Sources& sources, Place place) {
    if (place.file == 0) return {};
    if (place.file > sources.size() || place.begin > place.end || place.end > sources.text(place.file).size())
        throw invalid("the place is not in this scenario's files");
    return {place.file, place.begin, place.end};
}

}  // namespace

const Loaded& loaded_of(const Scenario& scenario) { return *scenario.loaded_; }

}  // namespace api

Scenario::Scenario(const std::string& path, const LoadOptions& options)
    : Scenario(ScenarioFile(path, options), options) {}

Scenario::Scenario(const ScenarioFile& file, const LoadOptions& options)
    : loaded_(std::make_shared<const api::Loaded>(*file.read_, options)) {}

bool Scenario::is_stale() const { return loaded_->is_stale(); }
const std::string& Scenario::name() const { return loaded_->compiled->program.name; }
double Scenario::rate() const { return loaded_->compiled->program.rate; }
std::uint64_t Scenario::duration() const { return loaded_->compiled->program.duration; }
std::vector<std::string> Scenario::components() const { return compile::keys_of(loaded_->opened().components); }

std::vector<std::string> Scenario::keys() const {
    std::vector<std::string> names;
    std::ranges::transform(loaded_->compiled->program.keys, std::back_inserter(names), &program::Key::name);
    std::ranges::sort(names);
    return names;
}

std::vector<std::string> Scenario::commands() const {
    const compile::Names& handled = loaded_->opened().survey.handled;
    return {handled.begin(), handled.end()};
}

std::vector<Machine> Scenario::machines() const {
    constexpr std::array kinds{"leaf", "compound", "parallel", "shallow_history", "deep_history"};
    std::vector<Machine> machines;
    for (const model::Machine& machine : loaded_->compiled->model.machines) {
        std::vector<Machine::State>& states = machines.emplace_back(Machine{machine.name.text}).states;
        for (const model::State& state : machine.states) {
            states.push_back(
                {state.name.text, kinds[static_cast<std::size_t>(state.kind)], state.parent, state.initial});
            for (const auto* list : {&state.interrupts, &state.transitions}) {
                for (const model::Transition& transition : *list)
                    states.back().transitions.push_back(api::describe(transition, loaded_->compiled->sources));
            }
        }
    }
    return machines;
}

std::vector<Grid> Scenario::grids() const {
    std::vector<Grid> grids;
    for (const model::Grid& grid : loaded_->compiled->model.grids) {
        grids.push_back({grid.name.text, {}, api::in_utf8(grid.solid)});
        std::ranges::transform(grid.rows, std::back_inserter(grids.back().rows), api::in_utf8);
    }
    return grids;
}

std::uint64_t Scenario::ticks_in(std::string_view time) const {
    const DefaultFloatMode float_mode;
    Sources sources;
    Diagnostics diagnostics;
    if (const std::optional<std::uint32_t> source = syntax::add_source("", std::string(time), sources, diagnostics)) {
        const syntax::ExprPtr expr = syntax::parse_expression(syntax::whole_source(sources, *source), diagnostics);
        const bool in_ticks = expr->kind == syntax::Expr::Kind::ticks;
        const double ticks = maths::ticks_to_wait(in_ticks ? expr->number / rate() : expr->number, rate());
        if ((in_ticks || expr->kind == syntax::Expr::Kind::number) && ticks <= static_cast<double>(limits::ticks))
            return static_cast<std::uint64_t>(ticks + 0.0);
    }
    throw api::invalid(fmt::format("'{}' is not a time in a run\nwrite one such as 2s, 500ms or 90ticks", time));
}

const std::vector<Golden>& Scenario::goldens() const { return loaded_->goldens; }
const std::vector<CoveragePoint>& Scenario::coverage_points() const { return loaded_->coverage_points; }

std::vector<SourceFile> Scenario::files() const {
    const Sources& sources = loaded_->compiled->sources;
    std::vector<SourceFile> files;
    for (std::uint32_t file = 1; file <= sources.size(); ++file)
        files.push_back({sources.path(file), sources.text(file)});
    return files;
}

Excerpt Scenario::locate(Place place) const {
    const Sources& sources = loaded_->compiled->sources;
    const Span span = api::span_in(sources, place);
    if (!span.known()) return {};
    const Location where = sources.locate(span);
    return {where.path, where.line, where.column, where.line_text, sources.text(span)};
}

Problem Scenario::problem_at(Place place, const std::string& message, const std::string& hint) const {
    const Sources& sources = loaded_->compiled->sources;
    return api::problem_of({Severity::error, api::span_in(sources, place), message, hint}, sources);
}

}  // namespace cbp
