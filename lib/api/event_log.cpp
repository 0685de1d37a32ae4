#include "api/event_log.hpp"

#include <fmt/format.h>

#include "api/limits.hpp"

namespace cbp {

std::string Event::line() const {
    return fmt::format("{} {} {}{}{}", tick, subject, kind, detail.empty() ? "" : " ", detail);
}

namespace api {

void EventLog::take(const trace::Event& event) {
    ++last_id_;
    bytes_ += event.line.size();
    lines_.push_back({event.tick, std::string(event.line)});
    while (lines_.size() > most_ || bytes_ / limits::bytes_per_retained_event > most_) {
        bytes_ -= lines_.front().text.size();
        lines_.pop_front();
    }
}

std::vector<Event> EventLog::after(std::uint64_t id, std::size_t most) const {
    const std::uint64_t dropped = last_id_ - lines_.size();
    std::vector<Event> events;
    for (id = std::max(id, dropped); id < last_id_ && events.size() < most; ++id) {
        const Line& line = lines_[id - dropped];
        const trace::Event parts{line.tick, line.text};
        events.push_back(
            {id + 1, line.tick, std::string(parts.subject()), std::string(parts.kind()), std::string(parts.detail())});
    }
    return events;
}

}  // namespace api
}  // namespace cbp
