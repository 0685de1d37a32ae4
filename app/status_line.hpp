// How far a long job has come: a line that rewrites itself on a terminal, and otherwise a new line now and then.
#pragma once

#include <chrono>
#include <string>

namespace cbp::app {

class StatusLine {
public:
    StatusLine();
    StatusLine(const StatusLine&) = delete;
    ~StatusLine() { clear(); }

    bool on_terminal() const { return on_terminal_; }
    // Whether it is time to show another.
    bool is_due() const;
    void show(const std::string& text);
    void clear();

private:
    using Clock = std::chrono::steady_clock;

    bool on_terminal_;
    bool is_showing_ = false;
    Clock::time_point last_shown_ = Clock::now();
};

}  // namespace cbp::app
