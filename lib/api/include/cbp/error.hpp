// How the library reports what is wrong.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#define CBP_PUBLIC __attribute__((visibility("default")))

namespace cbp {

// Bytes [begin, end) of one of a scenario's files, which count from 1. Scenario::locate() reads it.
struct Place {
    std::uint32_t file = 0;  // 0 is nowhere
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
};

// Something wrong with a scenario, or with code from outside.
struct Problem {
    std::string message{};
    std::string hint{};
    std::string file{};           // empty if it has no place
    std::uint32_t line = 0;       // from 1
    std::uint32_t column = 0;     // from 1, in characters
    std::string text{};           // all of that as the command line prints it, with an excerpt
    std::uint64_t tick = 0;       // of one that came up in a run
    std::string coloured_text{};  // for a terminal
    Place place{};
    bool warning = false;
};

// What every function throws, apart from std::bad_alloc. A call that throws it has changed nothing.
class CBP_PUBLIC Error : public std::runtime_error {
public:
    enum class Kind {
        invalid,    // a scenario, code, snapshot or value is wrong
        not_found,  // no entity, field, key or command has that name
        conflict,   // it cannot be done at this point of the run
        limit,
    };

    Error(Kind kind, const std::string& message, std::vector<Problem> diagnostics = {})
        : std::runtime_error(message), kind_(kind), diagnostics_(std::move(diagnostics)) {
        for (const Problem& one : diagnostics_) {
            if (!one.warning) problems_.push_back(one);
        }
    }

    Kind kind() const { return kind_; }
    // The places to look at, if there are any.
    const std::vector<Problem>& problems() const { return problems_; }
    // The first of those, or else the message.
    Problem first_problem() const { return problems_.empty() ? Problem{what(), "", "", 0, 0, what()} : problems_[0]; }
    // The problems, with the warnings among them.
    const std::vector<Problem>& diagnostics() const { return diagnostics_; }

private:
    Kind kind_;
    std::vector<Problem> diagnostics_, problems_;
};

}  // namespace cbp
