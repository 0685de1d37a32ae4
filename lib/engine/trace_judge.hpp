// The expectations and metrics that read the trace, apart from goldens.
#pragma once

#include <vector>

#include "program/program.hpp"
#include "sim/outcome.hpp"
#include "trace/event.hpp"
#include "trace/pattern.hpp"

namespace cbp::engine {

class TraceJudge final : public trace::Sink {
public:
    // For each of Program::trace_checks: the matches so far, and the tick of the last that counts.
    struct Tally {
        std::uint64_t matches = 0;
        std::uint64_t tick = 0;
    };

    // Events go on to `next`, if there is one.
    TraceJudge(const program::Program& program, trace::Sink* next);

    bool has_work() const { return !checks_.empty(); }
    void take(const trace::Event& event) override;
    // For a run that has ended without a fault.
    void conclude(std::uint64_t tick, sim::Outcome& outcome) const;

    std::vector<Tally> tallies;

private:
    struct Check {
        std::size_t place = 0;
        std::vector<trace::Pattern> patterns;
    };

    const program::Program& program_;
    trace::Sink* next_;
    std::vector<Check> checks_;
};

}  // namespace cbp::engine
