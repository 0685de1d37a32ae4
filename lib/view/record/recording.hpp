// All that the page shows of one run. page/run/data.js describes its JSON.
#pragma once

#include <map>
#include <string>

#include "view/record/event_log.hpp"
#include "view/record/sampler.hpp"

namespace cbp::view {

class Recording final : public trace::Sink {
public:
    explicit Recording(Extent extent) : tracks_(extent), events_(extent), sampler_(tracks_) {}
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;

    // For a run, both of these.
    void take(const trace::Event& event) override;
    void sample(const store::State& state, std::uint64_t tick);
    void extend_to(std::uint64_t tick) { last_ = std::max(last_, tick); }

    // For a trace without its run. Lives and states are worked out from the events.
    void take_and_infer(const trace::Event& event);

    // `sources` may be null.
    std::string json(const Sources* sources) const;

private:
    void infer_states(std::size_t entity, const trace::Event& event);

    Tracks tracks_;
    EventLog events_;
    Sampler sampler_;
    std::optional<std::uint64_t> first_;
    std::uint64_t last_ = 0;
    bool has_news_ = false;                                     // an event since the last sample
    std::map<std::size_t, std::vector<std::string>> inferred_;  // active states, by track
};

}  // namespace cbp::view
