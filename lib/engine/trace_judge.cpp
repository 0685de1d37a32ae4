#include "engine/trace_judge.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace cbp::engine {
namespace {

using program::TraceCheck;

std::string events(double count) {
    return count == 0 ? "no event matches" : count == 1 ? "1 event matches" : number_text(count) + " events match";
}

}  // namespace

TraceJudge::TraceJudge(const program::Program& program, trace::Sink* next)
    : tallies(program.trace_checks.size()), program_(program), next_(next) {
    for (std::size_t place = 0; place < program.trace_checks.size(); ++place) {
        const TraceCheck& check = program.trace_checks[place];
        if (check.kind != TraceCheck::Kind::golden)
            checks_.push_back({place, {check.patterns.begin(), check.patterns.end()}});
    }
}

void TraceJudge::take(const trace::Event& event) {
    for (const auto& [place, patterns] : checks_) {
        const TraceCheck& check = program_.trace_checks[place];
        Tally& tally = tallies[place];
        const bool matches = check.kind == TraceCheck::Kind::sequence
                                 ? tally.matches < patterns.size() && patterns[tally.matches].matches(event.line)
                                 : trace::matches_any(patterns, event.line);
        if (!matches) continue;
        // Of too many, the first one too many is what to look at.
        if (check.kind != TraceCheck::Kind::count || static_cast<double>(tally.matches) <= check.max)
            tally.tick = event.tick;
        ++tally.matches;
    }
    if (next_ != nullptr) next_->take(event);
}

void TraceJudge::conclude(std::uint64_t tick, sim::Outcome& outcome) const {
    for (const Check& own : checks_) {
        const TraceCheck& check = program_.trace_checks[own.place];
        const Tally& tally = tallies[own.place];
        const auto matches = static_cast<double>(tally.matches);
        if (check.kind == TraceCheck::Kind::metric) {
            outcome.metrics[check.id] = matches;
        } else if (check.kind == TraceCheck::Kind::sequence) {
            if (tally.matches >= check.patterns.size()) continue;
            const std::string after = tally.matches == 0 ? ""
                                                         : fmt::format(" after `{}` on tick {}",
                                                                       check.patterns[tally.matches - 1], tally.tick);
            outcome.failures.push_back(
                {check.id, tick, fmt::format("no event matches `{}`{}", check.patterns[tally.matches], after)});
        } else if (matches > check.max) {
            outcome.failures.push_back(
                {check.id, tally.tick, fmt::format("{}, but at most {} may", events(matches), number_text(check.max))});
        } else if (matches < check.min) {
            outcome.failures.push_back(
                {check.id, tick, fmt::format("{}, but at least {} must", events(matches), number_text(check.min))});
        }
    }
}

}  // namespace cbp::engine
