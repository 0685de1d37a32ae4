#include "study/worlds.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/prefetch.hpp"

namespace cbp::study {
namespace {

void write_metrics(std::vector<sim::MetricValue>& metrics, const program::Program& program, double* values,
                   std::vector<std::string>& texts) {
    for (std::size_t place = 0; place < metrics.size(); values += program.metrics[place++].type.width()) {
        sim::MetricValue& metric = metrics[place];
        if (const auto* number = std::get_if<double>(&metric)) {
            *values = *number;
        } else if (const auto* boolean = std::get_if<bool>(&metric)) {
            *values = *boolean ? 1 : 0;
        } else if (const auto* vec = std::get_if<Vec3>(&metric)) {
            std::ranges::copy(std::array{vec->x, vec->y, vec->z}, values);
        } else if (auto* text = std::get_if<std::string>(&metric)) {
            *values = static_cast<double>(texts.size());
            texts.push_back(std::move(*text));
        }
    }
}

}  // namespace

// Only invariants are left of the expectations, and their checks are the last. The input script's come before.
// One that is narrowed to a scene also fails if the run never gets there, which breaks nothing.
bool breaks_invariant(const engine::Compiled& compiled, const sim::Failure& failure) {
    return failure.check + compiled.model.expectations.size() >= compiled.program.checks.size() &&
           !failure.reason.starts_with("it was never put to the test");
}

Worlds::Worlds(std::shared_ptr<const engine::Compiled> compiled, std::size_t count, const sim::Tuning& tuning)
    : compiled_(std::move(compiled)),
      tuning_(tuning),
      simulation_(compiled_->program, static_cast<sim::Id>(count), tuning),
      tickets_(count) {
    for (auto world = static_cast<sim::Id>(count); world-- > 0;) vacant_.push_back(world);
    if (count > 1) simulation_.set_conclusions(sim::Simulation::Conclusions::gathered);
    if (compiled_->program.trace_checks.empty()) return;
    judges_.reserve(count);
    for (std::size_t world = 0; world < count; ++world) judges_.emplace_back(compiled_->program, nullptr);
}

std::size_t Worlds::rows() const {
    std::size_t rows = 0;
    for (const store::Table& table : simulation_.context().state.tables) rows += table.size();
    return rows;
}

void Worlds::admit(const Ticket& ticket) {
    const sim::Id world = vacant_.back();
    vacant_.pop_back();
    tickets_[world] = ticket;
    beginnings_.push_back({world, ticket.seed, ticket.setup->params});
    if (!judges_.empty()) {
        std::ranges::fill(judges_[world].tallies, engine::TraceJudge::Tally{});
        simulation_.context().tracer.attach(world, &judges_[world]);
    }
    // More at once would only need more scratch memory.
    constexpr std::size_t most_together = 1024;
    if (beginnings_.size() == most_together) begin();
}

void Worlds::begin() {
    if (!beginnings_.empty()) simulation_.begin(beginnings_);
    beginnings_.clear();
}

void Worlds::play_until(std::size_t vacancies) {
    if (count() == 1) simulation_.run(limits::ticks + 1);
    const std::vector<sim::Id>& ended = simulation_.context().ended;
    while (vacant_.size() + ended.size() + simulation_.gathered() < vacancies) simulation_.step();
    simulation_.conclude();
    collect();
}

void Worlds::collect() {
    sim::Context& context = simulation_.context();
    for (const sim::Id world : context.ended) prefetch(&tickets_[world]);
    for (const sim::Id world : context.ended) {
        vacant_.push_back(world);
        if (!context.outcomes[world].fault || count() == 1) {
            write_results(world);
            continue;
        }
        // Some limits are counted for a whole simulation, so the error may be due to the other worlds.
        if (!alone_) alone_ = std::make_unique<Worlds>(compiled_, 1, tuning_);
        alone_->admit(tickets_[world]);
        alone_->begin();
        alone_->play_until(1);
    }
    context.ended.clear();
}

Trouble Worlds::trouble_of(const sim::Outcome& outcome) const {
    if (outcome.fault) return -1 - static_cast<Trouble>(outcome.fault->span.begin);
    for (const sim::Failure& failure : outcome.failures) {
        if (breaks_invariant(*compiled_, failure)) return 1 + static_cast<Trouble>(failure.check);
    }
    return 0;
}

void Worlds::write_results(sim::Id world) {
    sim::Outcome& outcome = simulation_.context().outcomes[world];
    const Ticket& ticket = tickets_[world];
    Block& block = ticket.open->block;
    block.troubles[ticket.place] = trouble_of(outcome);
    --ticket.open->unfinished;
    if (outcome.fault) return;
    if (!judges_.empty()) judges_[world].conclude(simulation_.tick(world), outcome);
    write_metrics(outcome.metrics, compiled_->program, block.values.data() + ticket.place * ticket.open->width,
                  block.texts);
}

}  // namespace cbp::study
