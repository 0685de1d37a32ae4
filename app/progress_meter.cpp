#include "progress_meter.hpp"

#include <fmt/format.h>

#include <cmath>

#include "console.hpp"

namespace cbp::app {
namespace {

constexpr std::size_t bar_width = 16;

std::string time_text(double seconds) {
    const auto whole = static_cast<std::uint64_t>(std::ceil(seconds));
    if (whole < 60) return fmt::format("{}s", whole);
    if (whole < 3600) return fmt::format("{}m {:02}s", whole / 60, whole % 60);
    return fmt::format("{}h {:02}m", whole / 3600, whole / 60 % 60);
}

}  // namespace

void ProgressMeter::show(const study::Progress& progress) {
    const Clock::time_point now = Clock::now();
    if (progress.done == progress.recalled) {
        job_began_ = now;
        log_debug(
            fmt::format("{}: {} runs, {} from the journal", progress.activity.name, progress.total, progress.recalled));
        return;
    }
    if (!line_.is_due()) return;
    const double seconds_a_run = std::chrono::duration<double>(now - job_began_).count() /
                                 static_cast<double>(progress.done - progress.recalled);
    const auto time_for = [&](std::uint64_t runs) { return time_text(seconds_a_run * static_cast<double>(runs)); };
    const std::uint64_t left = progress.total - progress.done;
    const std::uint64_t later = progress.activity.most_to_follow;
    const std::string state = fmt::format("{} of {} runs, {}{} left", progress.done, progress.total, time_for(left),
                                          later == 0 ? "" : " to " + time_for(left + later));
    if (!line_.on_terminal()) return line_.show(fmt::format("{}: {}", progress.activity.name, state));
    const std::string filled(bar_width * progress.done / progress.total, '#');
    line_.show(fmt::format("{} [{:<{}}] {}", progress.activity.name, filled, bar_width, state));
}

}  // namespace cbp::app
