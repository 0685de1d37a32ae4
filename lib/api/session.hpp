// What is behind a Simulation.
#pragma once

#include <atomic>

#include "api/event_log.hpp"
#include "api/explainer.hpp"
#include "api/name_index.hpp"
#include "api/problems.hpp"
#include "api/recording.hpp"
#include "cbp/simulation.hpp"
#include "engine/run.hpp"
#include "yarn/plan_judge.hpp"

namespace cbp::api {

struct Input {
    enum class Kind { hold, release, send, statement, talk, choose };

    Kind kind = Kind::statement;
    Entity entity;     // who is sent to, runs it, or is talked to
    Id id = 0;         // the key or the command
    std::string text;  // the statement or the reply
    std::uint64_t ticks = 0;
    std::vector<Value> arguments;
};

sim::Tuning tuning_of(const SimulationOptions& options);

class Session final : public vm::Host, public trace::Sink {
public:
    // It has no run yet.
    Session(std::shared_ptr<const Loaded> scenario, const SimulationOptions& chosen, std::uint64_t last_event = 0);

    const std::shared_ptr<const Loaded> loaded;
    const program::Program& program;
    SimulationOptions options;
    EventLog events;
    Recording recording;
    std::vector<Input> inputs;
    std::vector<Problem> refusals;
    NameIndex names;
    std::optional<Explainer> explainer;
    std::optional<yarn::PlanJudge> plan;
    std::unique_ptr<engine::Run> run;
    Simulation* playing_for = nullptr;  // during a tick

    sim::Context& context() const { return run->context(); }
    store::State& state() const { return context().state; }

    // session.cpp
    void begin(Simulation& owner);
    void play_ticks(Simulation& owner, std::uint64_t count);
    void finish(Simulation& owner);
    // Throws the bare reason, if it cannot.
    void resume(Simulation& owner, std::string_view saved);
    void copy_from(const Session& other);
    void take(const trace::Event& event) override;
    void require_between_ticks() const;
    void require_running() const;
    // For work between ticks: restarts its clock, and forgets the texts that earlier work made.
    void prepare();

    // inspect.cpp
    // These throw unless it can be read, or exists.
    store::Handle readable(Entity entity) const;
    store::Handle living(Entity entity) const;
    // None is the world.
    const Field& field(store::Handle entity, std::string_view name) const;

    // input.cpp
    void queue(Input input);
    void send_now(const Input& input);
    void set(store::Handle entity, const std::vector<NamedValue>& values);
    void take_input() override;

    // hosting.cpp
    void react(const program::Site& site, store::Handle entity, const Word* arguments) override;
    bool calculate(const program::Site& site, const Word* arguments, Word* result) override;
    bool is_out_of_time() override;

private:
    engine::RunOptions run_options(bool is_judged);
    void advance_to(std::uint64_t tick);
    template <class Play>
    void play(Simulation& owner, Play ticks);
    void perform(const Input& input);
    void record(std::string_view key, std::string_view value, store::Handle actor = store::none);
    void run_native(const Component& type, const program::Site& site, const Call& call);

    // When the tick first asked, so that a short one never reads the clock.
    std::atomic<std::chrono::steady_clock::rep> clock_start_ = 0;
};

}  // namespace cbp::api
