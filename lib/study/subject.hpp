// The scenario under study: its programs for any settings, and the way to replay any run of it.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <stdexcept>

#include "engine/scenario.hpp"
#include "study/runs.hpp"

namespace cbp::study {

// What was asked for makes no sense. The message is fit to show.
class BadRequest : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// The scenario has errors, perhaps only under some settings.
struct BadScenario {
    std::vector<Diagnostic> diagnostics;
    std::shared_ptr<const Sources> sources;
};

// What a world needs, beyond its seed, to be a certain run.
struct Setup {
    std::shared_ptr<const engine::Compiled> compiled;
    std::vector<double> params;  // for Program::varying_params
};

// Its functions may be called from several threads. Those that compile throw BadScenario.
class Subject {
public:
    Subject(std::shared_ptr<const engine::ScenarioFile> file, const model::Test* test,
            std::vector<model::Override> overrides, compile::Passes passes = {});

    // With no settings, and of the expectations only `always` and `never`.
    const engine::Compiled& base() const { return *base_; }
    const std::string& title() const { return base_->model.name.empty() ? base_->path : base_->model.name; }
    std::string test_name() const { return test_ != nullptr ? test_->name.text : ""; }
    const std::vector<Column>& columns() const { return columns_; }
    // A hash of all that decides what a run gives, apart from its settings and seed.
    std::uint64_t fingerprint() const;

    // The values of those expressions that are constant numbers.
    std::vector<std::optional<double>> evaluate(const std::vector<syntax::ExprPtr>& expressions) const;
    std::optional<double> evaluate(const std::string& expression) const;
    // Throws BadScenario, which points at the span.
    [[noreturn]] void refuse(Span span, std::string message, std::string hint = {}) const;

    // The settings of one run: these, and then the item that the seed picks of each other param's `vary`.
    Settings with_population(Settings settings, std::uint64_t seed) const;
    // Seeds that agree in this pick the same items.
    std::uint64_t population_phase(std::uint64_t seed) const { return period_ == 0 ? seed : seed % period_; }

    // Settings share a program as far as they can: a number that decides no count, rate or the like is a column.
    Setup setup(const Settings& settings) const;
    // The program with the settings as constants, as `run` has them.
    std::shared_ptr<const engine::Compiled> compile_alone(const Settings& settings) const;
    // Those of `--set`, and then the settings.
    std::vector<model::Override> overrides_with(const Settings& settings) const;
    // The `cbp-sim run` command that gives the same run.
    std::string replay_command(const Settings& settings, std::uint64_t seed) const;
    // The `cbp-sim sweep` command that gives the same point.
    std::string sweep_command(const Settings& settings, const std::string& seeds) const;

private:
    engine::Loaded<engine::Compiled> compile(const Settings& settings, std::vector<std::string> varying) const;
    bool can_vary(const std::string& name) const;
    std::string run_command(const Settings& settings, std::optional<std::uint64_t> seed) const;

    std::shared_ptr<const engine::ScenarioFile> file_;
    const model::Test* test_;
    std::vector<model::Override> overrides_;
    compile::Passes passes_;
    std::shared_ptr<const engine::Compiled> base_;
    std::vector<Column> columns_;
    std::vector<Settings> populations_;
    std::uint64_t period_ = 1;  // 0 if it is too long to count

    mutable std::mutex mutex_;
    mutable std::map<std::string, bool> can_vary_;
    mutable std::map<std::string, std::shared_ptr<const engine::Compiled>> programs_;
};

}  // namespace cbp::study
