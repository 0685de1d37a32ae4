// Starting a run, and playing its ticks.
#include "api/session.hpp"

#include <fmt/format.h>

#include "base/float_mode.hpp"
#include "store/bytes.hpp"

namespace cbp::api {

static_assert(SimulationOptions::largest_batch == vm::largest_batch);

sim::Tuning tuning_of(const SimulationOptions& options) {
    sim::Tuning tuning{.threads = options.threads, .kernels = engine::simd_target(options.simd)};
    if (options.batch != 0) tuning.batch_size = options.batch;
    return tuning;
}

Session::Session(std::shared_ptr<const Loaded> scenario, const SimulationOptions& chosen, std::uint64_t last_event)
    : loaded(std::move(scenario)),
      program(loaded->compiled->program),
      options(chosen),
      events(chosen.retained_events, last_event),
      recording(chosen.record, chosen.script) {
    if (options.batch > vm::largest_batch)
        throw invalid(fmt::format("a batch has at most {} entities", vm::largest_batch));
    if (!options.simd.empty() && engine::simd_target(options.simd) == nullptr)
        throw not_found(fmt::format("this CPU has no SIMD target '{}'", options.simd), options.simd, simd_targets());
    if (options.question && !loaded->explains) throw invalid("a question needs a scenario that was loaded to explain");
    most_entities = std::min(most_entities, options.most_entities);
    const auto is_function = [](const Hosted& code) { return std::holds_alternative<Function>(code); };
    if (options.threads == 0 || std::ranges::any_of(loaded->hosted, is_function)) options.threads = 1;
    if (!loaded->hosted.empty()) recording.give_up("it runs the host's code");
    if (options.question) explainer.emplace(*options.question);
}

// A run that has no sink does not even write its events, and one that has no host never stops to ask it.
engine::RunOptions Session::run_options(bool is_judged) {
    const bool is_heard = is_judged || explainer || options.listener || options.retained_events != 0;
    const bool is_left_alone = loaded->sealed && !options.longest_tick && most_entities == limits::entities;
    sim::Tuning tuning = tuning_of(options);
    if (!is_left_alone) tuning.host = this;
    return {options.seed, tuning, program.traces && is_heard ? this : nullptr, events.last_id()};
}

void Session::take(const trace::Event& event) {
    events.take(event);
    if (explainer) explainer->take(event);
    if (plan) plan->take(event);
    if (!options.listener) return;
    // A word at a time, as they have just been written: a wider load would wait until they reach the cache.
    const std::string_view text(event.line.data(), event.line.size());
    options.listener({event.id, event.tick, text, public_place(event.rule), event.cause});
}

template <class Play>
void Session::play(Simulation& owner, Play ticks) {
    const DefaultFloatMode float_mode;
    const auto abandon = [&](std::string_view reason) {
        playing_for = nullptr;
        context().stop(0, {}, fmt::format("the tick was left half done: {}", reason), store::none);
    };
    clock_start_.store(0, std::memory_order_relaxed);
    playing_for = &owner;
    try {
        ticks();
        if (options.finishes && run->is_over()) run->finish();
    } catch (const std::exception& failure) {
        abandon(failure.what());
        throw;
    } catch (...) {
        abandon("the listener threw");
        throw;
    }
    playing_for = nullptr;
}

void Session::begin(Simulation& owner) {
    if (options.script) plan = yarn::PlanJudge::of(loaded->compiled->sources);
    run = std::make_unique<engine::Run>(loaded->compiled, run_options(plan.has_value()), engine::Run::Unstarted{});
    play(owner, [&] {
        explainer ? explainer->begin(*run) : run->begin();
        if (!options.script) context().set(0, program.world.input_step, static_cast<double>(program.input.size()));
    });
}

void Session::advance_to(std::uint64_t tick) { explainer ? explainer->advance(*run, tick) : run->advance_to(tick); }

void Session::play_ticks(Simulation& owner, std::uint64_t count) {
    const std::uint64_t last = run->tick() + std::min<std::uint64_t>(count, limits::ticks + 1);
    play(owner, [&] {
        // With nothing to do between ticks, the engine may play many at once.
        if (loaded->sealed && !options.longest_tick) return advance_to(last);
        while (run->tick() < last && !run->is_over()) {
            clock_start_.store(0, std::memory_order_relaxed);
            recording.before_tick(context());
            advance_to(run->tick() + 1);
        }
    });
}

void Session::finish(Simulation& owner) {
    play(owner, [&] { run->finish(); });
}

void Session::resume(Simulation& owner, std::string_view saved) {
    try {
        run = std::make_unique<engine::Run>(loaded->compiled, run_options(false), saved);
    } catch (const store::SnapshotError& error) {
        throw invalid(error.what());
    }
    inputs.clear();
    names = {};
    plan.reset();
    if (options.question) explainer.emplace(*options.question);
    recording.give_up("it was restored from bytes, which do not hold the inputs before them");
    // It may have been saved on its last tick.
    play(owner, [] {});
}

void Session::copy_from(const Session& other) {
    other.require_between_ticks();
    run = std::make_unique<engine::Run>(*other.run, run_options(other.plan.has_value()));
    recording = other.recording;
    inputs = other.inputs;
    names = {};
    plan = other.plan;
    if (options.question) explainer.emplace(*options.question);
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

}  // namespace cbp::api
