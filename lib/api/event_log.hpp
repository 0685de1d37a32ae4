// The latest events of a simulation.
#pragma once

#include <deque>
#include <vector>

#include "cbp/event.hpp"
#include "trace/event.hpp"

namespace cbp::api {

Event public_event(const trace::Event& event);

class EventLog {
public:
    explicit EventLog(std::size_t most, std::uint64_t last_id = 0) : most_(most), last_id_(last_id) {}

    // Its id must be the one after the last.
    void take(const trace::Event& event) {
        last_id_ = event.id;
        if (most_ != 0) retain(event);
    }
    std::vector<Event> after(std::uint64_t id, std::size_t most) const;
    // Gives the same events to a sink.
    void replay(std::uint64_t after, trace::Sink& sink) const;
    std::uint64_t last_id() const { return last_id_; }

private:
    struct Line {
        std::uint64_t tick = 0;
        std::string text;
        Span rule;
        std::uint64_t cause = 0;
    };

    void retain(const trace::Event& event);
    std::uint64_t dropped() const { return last_id_ - lines_.size(); }
    trace::Event with_id(std::uint64_t id) const;

    std::size_t most_;
    std::uint64_t last_id_;
    std::size_t bytes_ = 0;
    std::deque<Line> lines_;
};

}  // namespace cbp::api
