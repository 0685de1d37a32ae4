// Shows how far a long job has come: as a bar on a terminal, and otherwise as a line of the log now and then.
#pragma once

#include <chrono>

#include "study/runner.hpp"

namespace cbp::app {

class ProgressMeter {
public:
    ProgressMeter();
    ProgressMeter(const ProgressMeter&) = delete;
    ~ProgressMeter() { clear(); }

    void show(const study::Progress& progress);
    void clear();

private:
    using Clock = std::chrono::steady_clock;

    bool on_terminal_;
    bool has_bar_ = false;
    Clock::time_point job_began_, last_shown_;
};

}  // namespace cbp::app
