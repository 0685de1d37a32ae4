// One run of one scenario.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/scenario.hpp"
#include "engine/trace_judge.hpp"
#include "sim/simulation.hpp"

namespace cbp::engine {

struct RunOptions {
    std::optional<std::uint64_t> seed;  // by default the scenario's
    sim::Tuning tuning;
    trace::Sink* sink = nullptr;   // needs a program that traces, and must outlive the run
    std::uint64_t last_event = 0;  // the id that its own go on from
};

// A run stands between ticks. After its last it is `over`, but can still be saved and looked at as that tick left it;
// finish() then reads `finally` and the metrics, and lets the scene exit.
class Run {
public:
    // Plays tick 0.
    Run(std::shared_ptr<const Compiled> compiled, const RunOptions& options);
    // Leaves that to begin(), for a host whose code needs the run during tick 0.
    struct Unstarted {};
    Run(std::shared_ptr<const Compiled> compiled, const RunOptions& options, Unstarted);
    void begin();
    // Goes on from save(), with its seed. Throws store::SnapshotError.
    Run(std::shared_ptr<const Compiled> compiled, const RunOptions& options, std::string_view snapshot);
    // A fork: goes on from where `other` stands.
    Run(const Run& other, const RunOptions& options);

    // Plays up to and including this tick, or until the run is over.
    void advance_to(std::uint64_t tick);
    // Plays what is left. Goldens are not checked here.
    const sim::Outcome& finish();

    bool is_over() const { return !simulation_.is_live(0) || !simulation_.context().ending.empty(); }
    bool is_finished() const { return finished_; }
    std::uint64_t tick() const { return simulation_.tick(0); }
    std::uint64_t seed() const { return state().worlds[0].seed; }
    const sim::Outcome& outcome() const { return simulation_.context().outcomes[0]; }
    const Compiled& compiled() const { return *compiled_; }
    const store::State& state() const { return simulation_.context().state; }
    // For acting on an open program from outside.
    sim::Context& context() { return simulation_.context(); }
    // How often each of Program::probes was reached.
    const std::vector<std::uint64_t>& coverage() const { return simulation_.context().coverage; }
    // While this is on, a program that explains keeps verdicts.
    void explain(bool explaining) { context().workers.explain(explaining); }
    const std::vector<sim::Verdict>& verdicts() const { return simulation_.context().verdicts; }

    // These two mean nothing after a fault, and save() must come before finish().
    std::uint64_t hash() const;
    std::string save() const;

private:
    void attach_sink();

    std::shared_ptr<const Compiled> compiled_;
    RunOptions options_;
    TraceJudge judge_;
    sim::Simulation simulation_;
    bool finished_ = false;
};

Diagnostic diagnostic_of(const sim::Fault& fault);
Diagnostic diagnostic_of(const sim::Failure& failure, const program::Program& program);

// Null if this CPU has no target of that name.
const vm::Kernels* simd_target(std::string_view name);

}  // namespace cbp::engine
