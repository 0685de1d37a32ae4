#include "engine/run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "store/logical.hpp"

namespace cbp::engine {

Run::Run(std::shared_ptr<const Compiled> compiled, const RunOptions& options, Unstarted)
    : compiled_(std::move(compiled)),
      options_(options),
      judge_(compiled_->program, options.sink),
      simulation_(compiled_->program, 1, options.tuning) {
    simulation_.set_conclusions(sim::Simulation::Conclusions::held);
}

Run::Run(std::shared_ptr<const Compiled> compiled, const RunOptions& options)
    : Run(std::move(compiled), options, Unstarted{}) {
    begin();
}

void Run::begin() {
    attach_sink();
    const sim::Beginning beginning{0, options_.seed.value_or(compiled_->program.seed)};
    simulation_.begin({&beginning, 1});
}

Run::Run(const Run& other, const RunOptions& options)
    : compiled_(other.compiled_),
      options_(options),
      judge_(compiled_->program, options.sink),
      simulation_(other.state(), options.tuning),
      finished_(other.finished_) {
    const program::Id world = 0;
    simulation_.set_conclusions(sim::Simulation::Conclusions::held);
    simulation_.adopt({&world, other.simulation_.is_live(world) ? 1U : 0U});
    context().outcomes[0] = other.outcome();
    context().ending = other.simulation_.context().ending;
    judge_.tallies = other.judge_.tallies;
    attach_sink();
}

void Run::attach_sink() {
    simulation_.context().tracer.attach(0, judge_.has_work() ? &judge_ : options_.sink, options_.last_event);
}

void Run::advance_to(std::uint64_t target) {
    if (target > tick()) simulation_.run(target - tick());
}

const sim::Outcome& Run::finish() {
    sim::Outcome& outcome = simulation_.context().outcomes[0];
    if (std::exchange(finished_, true)) return outcome;
    advance_to(limits::ticks + 1);
    simulation_.conclude();
    if (outcome.fault)
        outcome.metrics.clear();
    else
        judge_.conclude(tick(), outcome);
    return outcome;
}

std::uint64_t Run::hash() const { return store::hash_world(state(), 0); }

Diagnostic diagnostic_of(const sim::Fault& fault) {
    const std::string message = fmt::format("{} (tick {}, {})", fault.message, fault.tick, fault.entity);
    return {Severity::error, fault.span, message, {}, fault.notes};
}

Diagnostic diagnostic_of(const sim::Failure& failure, const program::Program& program) {
    const program::Check& check = program.checks[failure.check];
    return {Severity::error, check.span,
            fmt::format("{} failed on tick {}: {}", check.text, failure.tick, failure.reason)};
}

const vm::Kernels* simd_target(std::string_view name) {
    const auto found = std::ranges::find(vm::targets(), name, &vm::Target::name);
    return found == vm::targets().end() ? nullptr : &found->kernels;
}

}  // namespace cbp::engine
