// One line of a trace, and whoever takes them.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/source.hpp"

namespace cbp::trace {

inline constexpr std::string_view header = "# cbp-trace 1";

// `TICK SUBJECT KIND DETAIL`. The views last until the next event.
struct Event {
    std::uint64_t tick = 0;
    std::string_view line;  // all that follows the tick and its space, which is what patterns match

    // Known in a run, and not written to files.
    Span rule;                // the statement, transition, reply or input step that made it; may be nowhere
    std::uint64_t id = 0;     // its place in the run's trace, from 1
    std::uint64_t cause = 0;  // the id of the event that led to it, or 0

    std::string_view subject() const;
    std::string_view kind() const;
    std::string_view detail() const;  // may be empty
};

class Sink {
public:
    virtual ~Sink() = default;
    virtual void take(const Event& event) = 0;
};

}  // namespace cbp::trace
