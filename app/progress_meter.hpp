// Shows how far a long job has come: as a bar on a terminal, and otherwise as a line of the log now and then.
#pragma once

#include <chrono>

#include "status_line.hpp"
#include "study/runner.hpp"

namespace cbp::app {

class ProgressMeter {
public:
    void show(const study::Progress& progress);

private:
    using Clock = std::chrono::steady_clock;

    StatusLine line_;
    Clock::time_point job_began_;
};

}  // namespace cbp::app
