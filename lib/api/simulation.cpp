// Time, outcomes and snapshots.
#include <fmt/format.h>

#include "api/session.hpp"

namespace cbp {

api::Session& api::session_of(const Simulation& simulation) { return *simulation.session_; }

std::vector<std::string> simd_targets() {
    std::vector<std::string> names;
    for (const vm::Target& target : vm::targets()) names.emplace_back(target.name);
    return names;
}

unsigned available_threads() { return sim::available_threads(); }

Simulation::Simulation(const Scenario& scenario, const SimulationOptions& options)
    : session_(std::make_unique<api::Session>(scenario.loaded_, options)) {
    session_->begin(*this);
}

Simulation Simulation::resume(const Scenario& scenario, std::string_view saved, const SimulationOptions& options) {
    Simulation simulation(std::make_unique<api::Session>(scenario.loaded_, options));
    simulation.session_->resume(simulation, saved);
    return simulation;
}

Simulation::Simulation(std::unique_ptr<api::Session> session) : session_(std::move(session)) {}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

Stop Simulation::step(const Until& until) {
    using Clock = std::chrono::steady_clock;
    api::Session& session = *session_;
    session.require_between_ticks();
    std::optional<api::Fragments::Lease> condition;
    if (!until.condition.empty()) {
        condition.emplace(session.loaded->fragments(), api::Form::expression, until.condition, program::world_table);
        if (condition->type() != Type::boolean) throw api::invalid("the condition must be true or false");
    }
    session.refusals.clear();
    const Clock::time_point deadline = until.budget ? Clock::now() + *until.budget : Clock::time_point();
    const std::uint64_t stride = condition || until.budget ? 1 : until.ticks;
    for (std::uint64_t played = 0; played < until.ticks && !session.run->is_over(); played += stride) {
        if (played != 0 && until.budget && Clock::now() >= deadline) return Stop::budget;
        session.play_ticks(*this, stride);
        if (!condition || status() == Status::faulted) continue;
        session.prepare();
        if (condition->evaluate(session.context(), store::none).as<bool>()) return Stop::condition;
    }
    return session.run->is_over() ? Stop::over : Stop::ticks;
}

void Simulation::finish() {
    step(UINT64_MAX);
    session_->finish(*this);
}

Scenario Simulation::scenario() const { return Scenario(session_->loaded); }
std::uint64_t Simulation::tick() const { return session_->run->tick(); }
std::uint64_t Simulation::seed() const { return session_->run->seed(); }
std::uint64_t Simulation::hash() const { return session_->run->hash(); }
std::uint64_t Simulation::last_event() const { return session_->events.last_id(); }
bool Simulation::paused() const { return session_->context().number(0, session_->program.world.paused) != 0; }

Status Simulation::status() const {
    if (session_->run->outcome().fault) return Status::faulted;
    return session_->run->is_over() ? Status::ended : Status::running;
}

std::string Simulation::scene() const {
    const std::uint16_t shown = session_->state().world_small(0, session_->program.world.shown);
    return shown == 0 ? "" : session_->program.scenes[shown - 1].name;
}

std::vector<Event> Simulation::events(std::uint64_t after, std::size_t most) const {
    return session_->events.after(after, most);
}

std::optional<Problem> Simulation::fault() const {
    const std::optional<sim::Fault>& fault = session_->run->outcome().fault;
    if (!fault) return std::nullopt;
    return api::problem_of(engine::diagnostic_of(*fault), session_->loaded->compiled->sources, fault->tick);
}

std::vector<Failure> Simulation::failures() const {
    const engine::Compiled& compiled = *session_->loaded->compiled;
    std::vector<Failure> failures;
    for (const sim::Failure& failure : session_->run->outcome().failures) {
        const Diagnostic diagnostic = engine::diagnostic_of(failure, compiled.program);
        const auto is_invariant = [&](const model::Expectation& one) {
            using Kind = model::Expectation::Kind;
            return one.span == diagnostic.span && (one.kind == Kind::always || one.kind == Kind::never);
        };
        failures.push_back({api::problem_of(diagnostic, compiled.sources, failure.tick),
                            std::ranges::any_of(compiled.model.expectations, is_invariant)});
    }
    if (!session_->plan) return failures;
    if (const auto& departure = session_->plan->departure()) {
        failures.push_back({api::problem_of(departure->diagnostic, compiled.sources, departure->tick), false, true});
    } else if (const auto* step = session_->plan->pending();
               step != nullptr && failures.empty() && session_->run->is_finished() && status() == Status::ended) {
        const Diagnostic missed{Severity::error, step->span, "the script never came to this step"};
        failures.push_back({api::problem_of(missed, compiled.sources, tick())});
    }
    return failures;
}

std::vector<Metric> Simulation::metrics() const {
    std::vector<Metric> metrics;
    for (const sim::MetricValue& value : session_->run->outcome().metrics) {
        const std::string& name = session_->program.metrics[metrics.size()].name;
        Metric& metric = metrics.emplace_back(Metric{name});
        if (const auto* number = std::get_if<double>(&value)) metric.value = *number;
        if (const auto* boolean = std::get_if<bool>(&value)) metric.value = *boolean;
        if (const auto* text = std::get_if<std::string>(&value)) metric.value = *text;
        if (const auto* vec = std::get_if<Vec3>(&value)) metric.value = Vec{vec->x, vec->y, vec->z};
    }
    return metrics;
}

std::vector<std::uint64_t> Simulation::coverage() const {
    const api::Loaded& loaded = *session_->loaded;
    std::vector<std::uint64_t> counts(loaded.coverage_points.size());
    std::ranges::transform(loaded.probes, counts.begin(), [&](api::Id id) { return session_->run->coverage()[id]; });
    return counts;
}

const Explanation& Simulation::explanation() const {
    if (!session_->explainer) throw api::conflict("the simulation was given no question");
    return session_->explainer->answer(*session_->run);
}

Simulation Simulation::fork() const {
    SimulationOptions options = session_->options;
    options.listener = nullptr;
    options.question.reset();
    auto session = std::make_unique<api::Session>(session_->loaded, options, last_event());
    session->copy_from(*session_);
    return Simulation(std::move(session));
}

void Simulation::restore(const Simulation& other) {
    session_->require_between_ticks();
    if (other.session_->loaded != session_->loaded) throw api::invalid("that is a simulation of another Scenario");
    session_->copy_from(*other.session_);
}

std::string Simulation::save() const {
    session_->require_between_ticks();
    if (session_->run->is_finished() || status() == Status::faulted) throw api::conflict("the run is over");
    if (!session_->inputs.empty()) throw api::conflict("input is waiting for the next tick, and would be lost");
    return session_->run->save();
}

void Simulation::restore(std::string_view saved) {
    session_->require_between_ticks();
    try {
        session_->resume(*this, saved);
    } catch (const Error& error) {
        throw api::invalid(fmt::format("cannot restore the snapshot: {}", error.what()));
    }
}

std::string Simulation::replay_scenario() const {
    return api::replay_scenario(*session_->loaded, session_->recording, seed(), tick());
}

}  // namespace cbp
