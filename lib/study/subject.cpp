#include "study/subject.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/random.hpp"
#include "compile/evaluate.hpp"
#include "study/settings.hpp"
#include "syntax/parse.hpp"
#include "verify/case.hpp"

namespace cbp::study {
namespace {

constexpr std::size_t cached_programs = 256;

std::shared_ptr<const engine::Compiled> or_throw(engine::Loaded<engine::Compiled> loaded) {
    if (!loaded.value) throw BadScenario{std::move(loaded.diagnostics), std::move(loaded.sources)};
    return std::move(loaded.value);
}

// The other expectations describe one scripted run.
void keep_only_invariants(model::Scenario& scenario) {
    std::erase_if(scenario.expectations, [](const model::Expectation& expectation) {
        using Kind = model::Expectation::Kind;
        return expectation.kind != Kind::always && expectation.kind != Kind::never;
    });
    // A watch makes events, which a metric may count.
    if (std::ranges::count(scenario.metrics, model::Metric::Kind::events, &model::Metric::kind) == 0)
        scenario.watches.clear();
}

std::vector<Column> columns_of(const program::Program& program) {
    std::vector<Column> columns;
    for (const program::Metric& metric : program.metrics) {
        switch (metric.type.kind) {
        case program::Kind::number: columns.push_back({metric.name, Column::Kind::number}); break;
        case program::Kind::boolean: columns.push_back({metric.name, Column::Kind::boolean}); break;
        case program::Kind::vec:
            for (const char* part : {".x", ".y", ".z"}) columns.push_back({metric.name + part});
            break;
        default: columns.push_back({metric.name, Column::Kind::text});
        }
    }
    return columns;
}

}  // namespace

Subject::Subject(std::shared_ptr<const engine::ScenarioFile> file, const model::Test* test,
                 std::vector<model::Override> overrides, compile::Passes passes)
    : file_(std::move(file)), test_(test), overrides_(std::move(overrides)), passes_(passes) {
    // What a study leaves out must be free of errors too, or its runs could not be replayed.
    or_throw(file_->compile(test_, overrides_));
    base_ = compile_alone({});
    columns_ = columns_of(base_->program);
    for (const model::Param& param : base_->model.params) {
        if (param.vary.empty()) continue;
        Settings& items = populations_.emplace_back();
        for (const syntax::ExprPtr& item : param.vary) items.push_back(setting_of(param.name.text, *item));
        period_ = period_ >> 32 == 0 ? std::lcm(period_, std::uint64_t{items.size()}) : 0;
    }
}

std::uint64_t Subject::fingerprint() const {
    const syntax::ExprPtr& duration = base_->model.duration;
    return random::family(model::identity(base_->model), duration ? syntax::to_text(*duration) : "");
}

std::vector<std::optional<double>> Subject::evaluate(const std::vector<syntax::ExprPtr>& expressions) const {
    return compile::evaluate(base_->model, base_->sources, expressions);
}

std::optional<double> Subject::evaluate(const std::string& expression) const {
    Sources sources = base_->sources;
    const syntax::ExprPtr expr = parse_value(expression, sources);
    return compile::evaluate(base_->model, sources, {expr}).front();
}

void Subject::refuse(Span span, std::string message, std::string hint) const {
    throw BadScenario{{{Severity::error, span, std::move(message), std::move(hint)}}, {base_, &base_->sources}};
}

Settings Subject::with_population(Settings settings, std::uint64_t seed) const {
    for (const Settings& items : populations_) {
        if (std::ranges::find(settings, items.front().name, &Setting::name) == settings.end())
            settings.push_back(items[seed % items.size()]);
    }
    return settings;
}

std::vector<model::Override> Subject::overrides_with(const Settings& settings) const {
    std::vector<model::Override> overrides = overrides_;
    for (const Setting& setting : settings) overrides.push_back({setting.name, setting.text});
    return overrides;
}

engine::Loaded<engine::Compiled> Subject::compile(const Settings& settings, std::vector<std::string> varying) const {
    return file_->compile(test_, overrides_with(settings),
                          {.traces = false, .passes = passes_, .varying = std::move(varying), .outcome_only = true},
                          keep_only_invariants);
}

std::shared_ptr<const engine::Compiled> Subject::compile_alone(const Settings& settings) const {
    return or_throw(compile(settings, {}));
}

bool Subject::can_vary(const std::string& name) const {
    const auto [found, is_new] = can_vary_.try_emplace(name);
    if (is_new) found->second = compile({}, {name}).value != nullptr;
    return found->second;
}

Setup Subject::setup(const Settings& settings) const {
    const std::scoped_lock lock(mutex_);
    Setup setup;
    std::vector<std::string> varying;
    std::string key;
    for (const Setting& setting : settings) {
        key.append(setting.name).push_back('\0');
        if (setting.number && can_vary(setting.name)) {
            varying.push_back(setting.name);
            setup.params.push_back(*setting.number);
        } else {
            key.append("=").append(setting.text).push_back('\0');
        }
    }
    if (programs_.size() >= cached_programs) programs_.clear();
    const auto [found, is_new] = programs_.try_emplace(key);
    if (is_new) found->second = settings.empty() ? base_ : compile(settings, std::move(varying)).value;
    setup.compiled = found->second;
    // Params that can each be a column may not all be so together, or under the other settings.
    return setup.compiled ? setup : Setup{compile_alone(settings)};
}

std::string Subject::run_command(const Settings& settings, std::optional<std::uint64_t> seed) const {
    std::vector<std::string> words;
    for (const auto& [name, value] : overrides_with(settings)) words.push_back(fmt::format("{}={}", name, value));
    return verify::run_command(file_->path(), test_name(), seed, words);
}

std::string Subject::sweep_command(const Settings& settings, const std::string& seeds) const {
    // The two commands name a scenario and its params in the same way.
    const std::string run = run_command(settings, {});
    return "cbp-sim sweep" + run.substr(std::string_view("cbp-sim run").size()) + " --seeds " + seeds;
}

std::string Subject::replay_command(const Settings& settings, std::uint64_t seed) const {
    return run_command(with_population(settings, seed), seed);
}

}  // namespace cbp::study
