// What a search found, and how that is told.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "engine/scenario.hpp"
#include "verify/status.hpp"

namespace cbp::explore {

enum class FaultKind : std::uint8_t {
    error,        // the run stops
    expectation,  // an `always` or a `never` fails
    dead_end,     // a talk can never end
    soft_lock,    // the goal can no longer be reached
};

struct Fault {
    FaultKind kind = FaultKind::error;
    Diagnostic diagnostic;
    std::vector<std::string> steps;  // of the input script that leads to it, as YAML
    bool is_shortest = false;
    std::string reproduction;  // a scenario that has been run, and failed
};

struct Progress {
    std::uint64_t states = 0;
    std::uint64_t moves = 0;
    std::uint64_t choices = 0;  // the moves that chose a reply
    std::size_t faults = 0;     // at least
};

enum class Ending : std::uint8_t {
    exhausted,  // every move was made in every state
    satisfied,  // it had what it came for
    out_of_time,
    out_of_moves,
    out_of_memory,
};

struct Report {
    std::shared_ptr<const engine::Compiled> scenario;
    std::uint64_t seed = 0;
    Ending ending = Ending::exhausted;
    Progress work;
    bool had_moves = false;
    bool filled_memory = false;  // and went on by walks alone

    std::vector<Fault> faults;    // the shortest first
    std::size_t unconfirmed = 0;  // faults that a run did not show, and so are not reported
    std::vector<program::Probe> reached, unreached;
    bool unreached_is_proven = false;

    bool is_sound() const { return ending == Ending::exhausted && faults.empty() && unconfirmed == 0; }
    verify::Status status() const;
};

// What the caller did with a report.
struct Delivery {
    double seconds = 0;
    std::string saved_as;  // the first fault's reproduction, if it was saved
    std::string command;   // that repeats the search
};

// Each fault with an excerpt and its moves.
std::string render_faults(const Report& report, const Delivery& delivery, bool colour);
// What was not reached, the counts, and the verdict.
std::string render_summary(const Report& report, const Delivery& delivery);
// One object, on one line.
std::string render_json(const Report& report, const Delivery& delivery);

}  // namespace cbp::explore
