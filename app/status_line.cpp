#include "status_line.hpp"

#include <unistd.h>

#include <utility>

#include "console.hpp"

namespace cbp::app {
namespace {

constexpr std::chrono::milliseconds terminal_interval{200};
constexpr std::chrono::seconds log_interval{10};
constexpr const char* erase_line = "\r\x1b[K";

}  // namespace

StatusLine::StatusLine() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

bool StatusLine::is_due() const {
    return Clock::now() - last_shown_ >= (on_terminal_ ? terminal_interval : log_interval);
}

void StatusLine::show(const std::string& text) {
    last_shown_ = Clock::now();
    is_showing_ = on_terminal_;
    if (on_terminal_)
        print_error(erase_line + text);
    else
        log_info(text);
}

void StatusLine::clear() {
    if (std::exchange(is_showing_, false)) print_error(erase_line);
}

}  // namespace cbp::app
