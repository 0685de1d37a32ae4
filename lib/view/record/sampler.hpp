// Follows the entities of a run's one world, and notes what changes.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "view/record/gauges.hpp"

namespace cbp::view {

class Sampler {
public:
    explicit Sampler(Tracks& tracks) : tracks_(tracks) {}

    // After any tick, and every one that has an event, with the same program each time.
    void sample(const store::State& state, std::uint64_t tick);

private:
    struct Followed {
        store::Handle handle = store::none;
        const std::vector<Gauge>* gauges = nullptr;
        std::size_t entity = 0;
        std::size_t alive = 0;            // a track
        std::vector<std::size_t> tracks;  // by gauge
        std::vector<program::Word> seen;  // what the gauges depend on, when each was last read
    };
    using Topics = std::array<bool, topic_count>;

    void follow(const store::State& state, store::Handle handle, std::uint64_t tick);
    void read(const store::State& state, Followed& followed, std::uint64_t tick, const Topics* due);
    void sample_draw_list(const store::State& state, std::uint64_t tick);

    Tracks& tracks_;
    std::map<program::Id, std::vector<Gauge>> gauges_;  // by table
    std::vector<Followed> followed_;
    std::uint32_t last_serial_ = 0;
};

}  // namespace cbp::view
