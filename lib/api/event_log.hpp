// The latest events of a simulation.
#pragma once

#include <deque>

#include "cbp/simulation.hpp"
#include "trace/event.hpp"

namespace cbp::api {

class EventLog final : public trace::Sink {
public:
    explicit EventLog(std::size_t most, std::uint64_t last_id = 0) : most_(most), last_id_(last_id) {}

    void take(const trace::Event& event) override;
    std::vector<Event> after(std::uint64_t id, std::size_t most) const;
    // Gives the same events to a sink, with their rules and causes.
    void replay(std::uint64_t after, trace::Sink& sink) const;
    std::uint64_t last_id() const { return last_id_; }

private:
    struct Line {
        std::uint64_t tick = 0;
        std::string text;
        Span rule;
        std::uint64_t cause = 0;
    };

    std::size_t most_;
    std::uint64_t last_id_;
    std::size_t bytes_ = 0;
    std::deque<Line> lines_;
};

}  // namespace cbp::api
