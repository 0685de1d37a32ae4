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
    // A run's own ids start again after a restore.
    const std::uint64_t cause = event.cause == 0 ? 0 : last_id_ - (event.id - event.cause);
    lines_.push_back({event.tick, std::string(event.line), event.rule, cause});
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

void EventLog::replay(std::uint64_t after, trace::Sink& sink) const {
    const std::uint64_t dropped = last_id_ - lines_.size();
    for (std::uint64_t id = std::max(after, dropped); id < last_id_; ++id) {
        const Line& line = lines_[id - dropped];
        sink.take({line.tick, line.text, line.rule, id + 1, line.cause});
    }
}

}  // namespace api
}  // namespace cbp
