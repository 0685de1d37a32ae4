// What each entity was like at each tick, kept as changes and thinned to fit a page.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace cbp::view {

// The ticks that a recording covers, and the one around which it keeps the most.
struct Extent {
    std::uint64_t last = 0;
    std::uint64_t focus = 0;

    std::uint64_t from_focus(std::uint64_t tick) const { return tick > focus ? tick - focus : focus - tick; }
};

// Each has a budget of its own, so that a crowd's motion does not cost the states their detail.
enum class Topic : std::uint8_t { alive, position, colliders, machine, value, watch, draw };
constexpr std::size_t topic_count = 7;

class Tracks {
public:
    static constexpr std::size_t most_entities = 5'000;
    static constexpr std::size_t most_tracks = 60'000;
    static constexpr std::uint64_t most_quiet_readings = 100'000'000;
    static constexpr std::size_t world = 0;

    explicit Tracks(Extent extent);

    // The same name is the same entity, even if a scene makes it anew. Nothing once there is no room.
    std::optional<std::size_t> add_entity(const std::string& name, const std::string& prefab, std::size_t track_count);
    std::optional<std::size_t> find_entity(const std::string& name) const;
    std::size_t track(std::size_t entity, Topic topic, const std::string& name);

    // Whether set() would keep this very tick. If not, the value counts from the next tick that it keeps.
    bool keeps(Topic topic, std::uint64_t tick) const { return next_kept(topic, tick) == tick; }
    // Whether to leave a tick without events unread. Reading all tracks on all such ticks could take minutes.
    bool passes_over_quiet(std::uint64_t tick);
    // Ticks never go back. The value is JSON.
    void set(std::size_t track, std::uint64_t tick, std::string value);

    std::string channels_json() const;
    std::string entities_json() const;
    std::string sampling_json() const;
    // A sentence for each way in which detail was lost.
    std::vector<std::string> losses() const;

private:
    struct Key {
        std::uint64_t tick;
        std::string value;
    };
    struct Track {
        Topic topic;
        std::size_t channel;
        std::vector<Key> keys;
    };
    struct Entity {
        std::string name, prefab;
        std::map<std::size_t, std::size_t> tracks;  // by channel
    };
    static constexpr std::uint64_t widest_radius = 1024;

    struct Sampling {
        std::uint64_t stride = 1;
        std::size_t bytes = 0;

        // Every tick is kept this close to the focus.
        std::uint64_t radius() const { return widest_radius / stride; }
    };

    const Sampling& sampling(Topic topic) const { return samplings_[static_cast<std::size_t>(topic)]; }
    std::uint64_t next_kept(Topic topic, std::uint64_t tick) const;
    void append(Track& track, Key key);
    void thin(Topic topic);

    Extent extent_;
    std::array<Sampling, topic_count> samplings_;
    std::vector<std::pair<Topic, std::string>> channels_;
    std::map<std::pair<Topic, std::string>, std::size_t> channel_ids_;
    std::vector<Entity> entities_;
    std::unordered_map<std::string, std::size_t> entity_ids_;
    std::vector<Track> tracks_;
    bool is_full_ = false;
    std::uint64_t quiet_stride_ = 1;  // when a tick was last passed over
};

}  // namespace cbp::view
