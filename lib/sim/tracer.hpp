// Turns what happens into trace events, for the worlds that have a sink.
#pragma once

#include <string>
#include <vector>

#include "store/state.hpp"
#include "trace/event.hpp"

namespace cbp::sim {

using program::Id;

class Tracer {
public:
    explicit Tracer(const store::State& state) : state_(state), streams_(state.worlds.size()) {}

    // Ids go on from `last_id`, so that the causes that a fork has in its queues stay true.
    void attach(Id world, trace::Sink* sink, std::uint64_t last_id = 0) { streams_[world] = {sink, last_id}; }
    bool wants(Id world) const { return streams_[world].sink != nullptr; }

    // Gives the line, with the subject and a space in it, for the caller to finish. None is the world.
    std::string& begin(store::Handle subject);
    // Gives the event's id, or 0 if it is held back.
    std::uint64_t commit(Id world, Span rule, std::uint64_t cause);

    // `SUBJECT KIND` and, if there is one, ` DETAIL`.
    std::uint64_t event(Id world, store::Handle subject, std::string_view kind, std::string_view detail,
                        store::Origin origin = {});
    std::uint64_t event(Id world, store::Handle subject, std::string_view kind, std::string_view detail, Span rule,
                        std::uint64_t cause = 0);

    // While entities are being made, events wait so that each one's come out together.
    void hold() { holding_ = true; }
    void held_for(std::uint32_t serial) { serial_ = serial; }
    // Forgets what the world's later entities did.
    void drop_held_after(Id world, std::uint32_t serial);
    void release();

private:
    struct Stream {
        trace::Sink* sink = nullptr;
        std::uint64_t last_id = 0;
    };
    struct Held {
        Id world = 0;
        std::uint32_t serial = 0;
        std::size_t begin = 0;
        std::uint32_t size = 0;
        Span rule;
        std::uint64_t cause = 0;
    };

    std::uint64_t deliver(Id world, std::string_view line, Span rule, std::uint64_t cause);

    const store::State& state_;
    std::vector<Stream> streams_;
    std::string line_;
    bool holding_ = false;
    std::uint32_t serial_ = 0;
    std::vector<Held> held_;
    std::string held_text_;
};

}  // namespace cbp::sim
