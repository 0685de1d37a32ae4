// What a test runner asks of a scenario and its runs. `cbp-sim run` and `cbp-sim test` are built on this.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cbp/event.hpp"

namespace cbp {

// One of a file's `tests`.
struct TestCase {
    std::string name;
    std::vector<std::uint64_t> seeds;  // none: the scenario's own
};

// A `trace` expectation. The library reads no traces, so comparing it is left to the runner.
struct Golden {
    std::string path;
    std::vector<std::string> only;  // patterns; if there are any, it has only the events that match one
    std::string text;               // as a failure names it
    Place place;
};

// Something that a run can reach. Code that several entities share may be listed once for each.
struct CoveragePoint {
    enum class Kind { state, transition, reaction, branch, node, reply, line };

    Kind kind = Kind::state;
    std::string name;
    Place place;
};

// "What did this entity do on this tick, and why?" The entity `world` stands for the scenes and the global variables.
struct Question {
    std::string entity;
    std::uint64_t tick = 0;
};

struct Explanation {
    // As the trace writes it. A side is empty if it did not exist then.
    struct Change {
        std::string name;
        std::optional<std::string> before, after;
    };
    // A transition, reaction or reply that was considered.
    struct Verdict {
        std::string rule;
        bool held = false;
        std::vector<std::string> values;  // that it read, such as `hp = 3`
        Place place;
    };

    Question question;
    bool existed = false;  // as the tick began
    bool exists = false;   // as it ended
    bool stopped = false;  // by a fault, so that nothing is known of the end
    std::vector<Change> states, variables;
    std::vector<Event> events;
    std::vector<Verdict> verdicts;
};

}  // namespace cbp
