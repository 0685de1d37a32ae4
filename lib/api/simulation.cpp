// Time, outcomes and snapshots.
#include <fmt/format.h>

#include "api/session.hpp"
#include "base/float_mode.hpp"
#include "store/bytes.hpp"

namespace cbp {
namespace api {

Session::Session(std::shared_ptr<const Loaded> scenario, const SimulationOptions& chosen, std::uint64_t last_event)
    : loaded(std::move(scenario)),
      program(loaded->compiled->program),
      options(chosen),
      events(chosen.retained_events, last_event),
      recording(chosen.record) {
    most_entities = std::min(most_entities, options.most_entities);
    const auto is_function = [](const Hosted& code) { return std::holds_alternative<Function>(code); };
    if (options.threads == 0 || std::ranges::any_of(loaded->hosted, is_function)) options.threads = 1;
    if (!loaded->hosted.empty()) recording.give_up("it runs the host's code");
}

engine::RunOptions Session::run_options() {
    return {options.seed, {.threads = options.threads, .host = this}, program.traces ? &events : nullptr};
}

template <class Play>
void Session::play(Simulation& owner, Play ticks) {
    const DefaultFloatMode float_mode;
    clock_start_.store(0, std::memory_order_relaxed);
    playing_for = &owner;
    try {
        ticks();
        if (run->is_over()) run->finish();
    } catch (const std::exception& failure) {
        playing_for = nullptr;
        context().stop(0, {}, fmt::format("the tick was left half done: {}", failure.what()), store::none);
        throw;
    }
    playing_for = nullptr;
}

void Session::begin(Simulation& owner) {
    run = std::make_unique<engine::Run>(loaded->compiled, run_options(), engine::Run::Unstarted{});
    play(owner, [&] {
        run->begin();
        if (!options.script) context().set(0, program.world.input_step, static_cast<double>(program.input.size()));
    });
}

void Session::play_tick(Simulation& owner) {
    if (recording.is_on()) {
        script_was_done_ = script_is_done();
        if (!recording.is_empty()) record_timed_releases();
    }
    play(owner, [&] { run->advance_to(run->tick() + 1); });
}

void Session::restore(Simulation& owner, std::string_view saved) {
    require_between_ticks();
    try {
        run = std::make_unique<engine::Run>(loaded->compiled, run_options(), saved);
    } catch (const store::SnapshotError& error) {
        throw invalid(fmt::format("cannot restore the snapshot: {}", error.what()));
    }
    inputs.clear();
    recording.give_up("it was restored from bytes, which do not hold the inputs before them");
    // It may have been saved on its last tick.
    play(owner, [] {});
}

void Session::copy_from(const Session& other) {
    other.require_between_ticks();
    run = std::make_unique<engine::Run>(*other.run, run_options());
    options.script = other.options.script;
    recording = other.recording;
    inputs = other.inputs;
}

void Session::require_between_ticks() const {
    if (playing_for != nullptr) throw conflict("the host's code cannot do this in the middle of a tick");
}

void Session::require_running() const {
    if (playing_for == nullptr && run->is_over()) throw conflict("the run is over");
}

void Session::prepare() {
    if (playing_for != nullptr) return;
    clock_start_.store(0, std::memory_order_relaxed);
    if (state().texts.needs_sweep()) state().sweep_texts();
}

Session& session_of(const Simulation& simulation) { return *simulation.session_; }

}  // namespace api

Simulation::Simulation(const Scenario& scenario, const SimulationOptions& options)
    : session_(std::make_unique<api::Session>(scenario.loaded_, options)) {
    session_->begin(*this);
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
        condition.emplace(session.loaded->fragments, api::Form::expression, until.condition, program::world_table);
        if (condition->type() != Type::boolean) throw api::invalid("the condition must be true or false");
    }
    session.refusals.clear();
    const Clock::time_point deadline = until.budget ? Clock::now() + *until.budget : Clock::time_point();
    for (std::uint64_t played = 0; played < until.ticks && !session.run->is_over(); ++played) {
        if (played != 0 && until.budget && Clock::now() >= deadline) return Stop::budget;
        session.play_tick(*this);
        if (!condition || status() == Status::faulted) continue;
        session.prepare();
        if (condition->evaluate(session.context(), store::none).as<bool>()) return Stop::condition;
    }
    return session.run->is_over() ? Stop::over : Stop::ticks;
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

Simulation Simulation::fork() const {
    auto session = std::make_unique<api::Session>(session_->loaded, session_->options, last_event());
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
    session_->require_running();
    if (!session_->inputs.empty()) throw api::conflict("input is waiting for the next tick, and would be lost");
    return session_->run->save();
}

void Simulation::restore(std::string_view saved) { session_->restore(*this, saved); }

std::string Simulation::replay_scenario() const {
    return session_->recording.scenario(*session_->loaded, seed(), tick(), session_->options.script);
}

}  // namespace cbp
