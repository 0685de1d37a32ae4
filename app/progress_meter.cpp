#include "progress_meter.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>

#include "console.hpp"

namespace cbp::app {
namespace {

constexpr std::chrono::milliseconds bar_interval{200};
constexpr std::chrono::seconds log_interval{10};
constexpr std::size_t bar_width = 16;
constexpr std::string_view erase_line = "\r\x1b[K";

std::string time_text(double seconds) {
    const auto whole = static_cast<std::uint64_t>(std::ceil(seconds));
    if (whole < 60) return fmt::format("{}s", whole);
    if (whole < 3600) return fmt::format("{}m {:02}s", whole / 60, whole % 60);
    return fmt::format("{}h {:02}m", whole / 3600, whole / 60 % 60);
}

}  // namespace

ProgressMeter::ProgressMeter() : on_terminal_(isatty(STDERR_FILENO) != 0), last_shown_(Clock::now()) {}

void ProgressMeter::show(const study::Progress& progress) {
    const Clock::time_point now = Clock::now();
    if (progress.done == progress.recalled) {
        job_began_ = now;
        log_debug(
            fmt::format("{}: {} runs, {} from the journal", progress.activity, progress.total, progress.recalled));
        return;
    }
    if (now - last_shown_ < (on_terminal_ ? bar_interval : log_interval)) return;
    last_shown_ = now;
    const double seconds_a_run = std::chrono::duration<double>(now - job_began_).count() /
                                 static_cast<double>(progress.done - progress.recalled);
    const std::string state =
        fmt::format("{} of {} runs, {} left", progress.done, progress.total,
                    time_text(seconds_a_run * static_cast<double>(progress.total - progress.done)));
    if (!on_terminal_) return log_info(fmt::format("{}: {}", progress.activity, state));
    const std::string filled(bar_width * progress.done / progress.total, '#');
    print_error(fmt::format("{}{} [{:<{}}] {}", erase_line, progress.activity, filled, bar_width, state));
    has_bar_ = true;
}

void ProgressMeter::clear() {
    if (std::exchange(has_bar_, false)) print_error(erase_line);
}

}  // namespace cbp::app
