#include "api/event_log.hpp"

#include <fmt/format.h>

#include "api/limits.hpp"
#include "api/problems.hpp"

namespace cbp {

std::string Event::line() const {
    return fmt::format("{} {} {}{}{}", tick, subject, kind, detail.empty() ? "" : " ", detail);
}

namespace api {

Event public_event(const trace::Event& event) {
    return {event.id,
            event.tick,
            std::string(event.subject()),
            std::string(event.kind()),
            std::string(event.detail()),
            public_place(event.rule),
            event.cause};
}

void EventLog::retain(const trace::Event& event) {
    bytes_ += event.line.size();
    lines_.push_back({event.tick, std::string(event.line), event.rule, event.cause});
    constexpr std::size_t share = limits::bytes_per_retained_event;
    while (lines_.size() > most_ || (bytes_ + share - 1) / share > most_) {
        bytes_ -= lines_.front().text.size();
        lines_.pop_front();
    }
}

trace::Event EventLog::with_id(std::uint64_t id) const {
    const Line& line = lines_[id - dropped() - 1];
    return {line.tick, line.text, line.rule, id, line.cause};
}

std::vector<Event> EventLog::after(std::uint64_t id, std::size_t most) const {
    std::vector<Event> events;
    for (id = std::max(id, dropped()); id < last_id_ && events.size() < most; ++id)
        events.push_back(public_event(with_id(id + 1)));
    return events;
}

void EventLog::replay(std::uint64_t after, trace::Sink& sink) const {
    for (std::uint64_t id = std::max(after, dropped()); id < last_id_; ++id) sink.take(with_id(id + 1));
}

}  // namespace api
}  // namespace cbp
