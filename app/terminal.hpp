// The terminal, taken over for `play`. It is put back however the program ends or is suspended.
#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace cbp::app {

// There can be one at a time, as there is one set of signal handlers.
class Terminal {
public:
    struct Size {
        std::size_t columns = 80;
        std::size_t rows = 24;
    };

    // Throws UsageError unless standard input and output are a terminal.
    Terminal();
    Terminal(const Terminal&) = delete;
    Terminal& operator=(const Terminal&) = delete;
    ~Terminal();

    Size size() const;
    // A line for each row.
    void show(const std::vector<std::string>& lines);
    // Waits at most this long for something to be typed.
    std::string read(std::chrono::milliseconds longest);
    // It was hung up, or a signal asked the program to end.
    bool is_closed() const;

private:
    std::vector<std::string> shown_;
    bool hung_up_ = false;
};

}  // namespace cbp::app
