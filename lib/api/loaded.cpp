#include "api/loaded.hpp"

#include <filesystem>
#include <set>

#include "base/float_mode.hpp"
#include "compile/compilation.hpp"
#include "syntax/to_yaml.hpp"

namespace cbp::api {
namespace {

namespace fs = std::filesystem;

static_assert(LoadOptions::most_ticks == limits::ticks);
static_assert(static_cast<int>(CoveragePoint::Kind::line) == static_cast<int>(program::Probe::Kind::line));

// Native components are declared by a file of the same stem, which includes the scenario.
std::shared_ptr<const engine::ScenarioFile> with_components(const ReadFiles& read, const std::string& components) {
    const fs::path own = fs::path(read.path).lexically_normal();
    const std::string text = components + "include: " + syntax::to_yaml(own.filename().string());
    const auto read_file = [own, main = read.text, log = read.log](const std::string& wanted) {
        return main && fs::path(wanted).lexically_normal() == own ? *main : log->read(wanted);
    };
    return or_throw(engine::ScenarioFile::open(fs::path(own).replace_extension(".native").string(), text, read_file));
}

}  // namespace

Loaded::Loaded(const ReadFiles& read, const LoadOptions& options)
    : sealed(options.sealed),
      explains(options.explains),
      test(options.test),
      overridden(compile::keys_of(options.params)),
      log_(read.log) {
    const DefaultFloatMode float_mode;
    auto file = or_throw(read.file);
    const Host& host = options.host;
    if (!host.reactions.empty() || !host.functions.empty() || !host.components.empty()) {
        if (sealed) throw invalid("a sealed scenario takes no host code");
        const model::Scenario declared = file->declarations(test_named(*file, test));
        hosted = hosted_by(host, declared);
        const std::string missing = missing_components(host, declared);
        if (!missing.empty()) file = with_components(read, missing);
    }

    compile::Options chosen{.traces = options.events || explains,
                            .coverage = options.coverage,
                            .explains = explains,
                            .ticks = options.ticks,
                            .open = !sealed};
    if (!options.optimise) chosen.passes = compile::Passes::none();
    std::ranges::transform(hosted, std::back_inserter(chosen.hosted), name_of);
    compiled = or_throw(file->compile(test_named(*file, test), overrides_of(options.params), chosen));
    files_ = log_->hashes();
    list_goldens();
    if (options.coverage) list_coverage_points();
    if (sealed) return;

    fragments_.emplace(*compiled);
    for (Id table = 0; table < compiled->program.shapes.size(); ++table) fields_.emplace_back(opened(), table);
    check_hosted(*this);
}

void Loaded::list_goldens() {
    for (const program::TraceCheck& check : compiled->program.trace_checks) {
        if (check.kind != program::TraceCheck::Kind::golden) continue;
        const program::Check& expectation = compiled->program.checks[check.id];
        goldens.push_back({check.golden, check.patterns, expectation.text, public_place(expectation.span)});
    }
}

void Loaded::list_coverage_points() {
    const auto add = [&](CoveragePoint::Kind kind, std::string name, Span span) {
        if (!span.known() || compiled->sources.path(span.file) == model::builtin_path) return false;
        coverage_points.push_back({kind, std::move(name), public_place(span)});
        return true;
    };
    std::set<Span> counted_states;
    for (Id id = 0; id < compiled->program.probes.size(); ++id) {
        const program::Probe& probe = compiled->program.probes[id];
        if (add(static_cast<CoveragePoint::Kind>(probe.kind), probe.name, probe.span)) probes.push_back(id);
        if (probe.kind == program::Probe::Kind::state) counted_states.insert(probe.span);
    }
    // A state that nothing enters has no code, and so no probe.
    for (const model::Machine& machine : compiled->model.machines) {
        for (const model::State& state : std::span(machine.states).subspan(1)) {
            if (!state.is_history() && !counted_states.contains(state.name.span))
                add(CoveragePoint::Kind::state, machine.name.text + "." + state.name.text, state.name.span);
        }
    }
}

void Loaded::require_open() const {
    if (sealed) throw conflict("the scenario was loaded sealed, so nothing can reach into its runs");
}

const compile::Compilation& Loaded::opened() const {
    require_open();
    return *compiled->opened;
}

const Fields& Loaded::fields(Id table) const {
    require_open();
    return fields_[table];
}

Fragments& Loaded::fragments() const {
    require_open();
    return *fragments_;
}

}  // namespace cbp::api
