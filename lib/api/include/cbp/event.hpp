// The lines of a trace.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "cbp/error.hpp"

namespace cbp {

struct Event {
    std::uint64_t id = 0;  // from 1; it goes on counting after a restore
    std::uint64_t tick = 0;
    std::string subject, kind, detail;
    Place rule;               // the statement, transition, reply or input step that made it; may be nowhere
    std::uint64_t cause = 0;  // the id of the event that led to it, or 0

    CBP_PUBLIC std::string line() const;
};

// An event as it happens. Its text lasts only for the call that it is given to.
struct EventView {
    std::uint64_t id = 0;
    std::uint64_t tick = 0;
    std::string_view text;  // `SUBJECT KIND DETAIL`
    Place rule;
    std::uint64_t cause = 0;
};

}  // namespace cbp
