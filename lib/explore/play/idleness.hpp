// Knows when the coming ticks would do nothing that matters but count themselves.
#pragma once

#include <vector>

#include "explore/play/forks.hpp"

namespace cbp::explore {

// A tick that begins with nothing queued, and leaves the watched columns as they were, has shown what the next one
// will do: the same, until some deadline comes.
class Idleness {
public:
    Idleness(store::State& state, const Relevance& relevance);

    // Before the first of a series of ticks. One that is disturbed shows nothing.
    void start(bool disturbed);
    // After each tick: whether it was idle.
    bool was_idle();
    // After an idle tick: how many more are sure to follow. Infinite if nothing will ever happen.
    double ticks_ahead() const;
    // Moves the clocks on as that many idle ticks would.
    void skip(double ticks);

private:
    bool is_calm() const;
    bool take_readings();
    double pace_of(Id clock) const;

    store::State& state_;
    const program::Program& program_;
    const Relevance& relevance_;
    std::vector<std::pair<Id, const Relevance::Column*>> watched_, instants_;  // with their tables

    bool was_calm_ = false;
    Forks::Census census_{};
    std::vector<Word> readings_, earlier_readings_;
    std::vector<double> times_, paces_;  // by clock; a pace is how far the last tick moved it
};

}  // namespace cbp::explore
