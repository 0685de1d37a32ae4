#include "view/record/tracks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "view/json.hpp"

namespace cbp::view {
namespace {

struct TopicFacts {
    const char* key;
    const char* plural;
    std::size_t budget;  // in bytes of JSON, for all but each track's first value
};

constexpr std::array<TopicFacts, topic_count> topics{{{"alive", "Spawns and destroys", 300'000},
                                                      {"position", "Positions", 5'500'000},
                                                      {"colliders", "Colliders", 300'000},
                                                      {"machine", "States", 2'500'000},
                                                      {"value", "Vars and fields", 2'000'000},
                                                      {"watch", "Watched values", 700'000},
                                                      {"draw", "Draw lists", 1'200'000}}};

constexpr std::size_t bytes_around_value = 4;  // its tick, and two commas

}  // namespace

Tracks::Tracks(Extent extent) : extent_(extent) { add_entity("world", "", 0); }

std::optional<std::size_t> Tracks::find_entity(const std::string& name) const {
    const auto found = entity_ids_.find(name);
    return found == entity_ids_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::size_t> Tracks::add_entity(const std::string& name, const std::string& prefab,
                                              std::size_t track_count) {
    if (const std::optional<std::size_t> known = find_entity(name)) return known;
    is_full_ |= entities_.size() > most_entities || tracks_.size() + track_count > most_tracks;
    if (is_full_) return std::nullopt;
    entities_.push_back({name, prefab});
    return entity_ids_[name] = entities_.size() - 1;
}

std::size_t Tracks::track(std::size_t entity, Topic topic, const std::string& name) {
    const auto [channel, is_new_channel] = channel_ids_.try_emplace({topic, name}, channels_.size());
    if (is_new_channel) channels_.emplace_back(topic, name);
    const auto [found, is_new] = entities_[entity].tracks.try_emplace(channel->second, tracks_.size());
    if (is_new) tracks_.push_back({topic, channel->second});
    return found->second;
}

// A doubled stride keeps only ticks that were kept before, so thinning never invents a value.
std::uint64_t Tracks::next_kept(Topic topic, std::uint64_t tick) const {
    const Sampling& own = sampling(topic);
    if (tick >= extent_.last || extent_.from_focus(tick) <= own.radius()) return tick;
    const std::uint64_t next = std::min((tick + own.stride - 1) / own.stride * own.stride, extent_.last);
    return tick < extent_.focus ? std::min(next, extent_.focus - own.radius()) : next;
}

bool Tracks::passes_over_quiet(std::uint64_t tick) {
    // A power of two, so that it meets the topics' strides.
    const std::uint64_t stride = std::bit_ceil(1 + extent_.last * tracks_.size() / most_quiet_readings);
    if (tick % stride == 0 || tick >= extent_.last || extent_.from_focus(tick) <= widest_radius) return false;
    quiet_stride_ = stride;
    return true;
}

void Tracks::append(Track& track, Key key) {
    std::vector<Key>& keys = track.keys;
    if (keys.empty()) return keys.push_back(std::move(key));
    std::size_t& bytes = samplings_[static_cast<std::size_t>(track.topic)].bytes;
    key.tick = next_kept(track.topic, key.tick);
    if (keys.size() > 1 && keys.back().tick == key.tick) {
        bytes -= keys.back().value.size() + bytes_around_value;
        keys.pop_back();
    }
    if (keys.back().value == key.value) return;
    bytes += key.value.size() + bytes_around_value;
    keys.push_back(std::move(key));
}

void Tracks::thin(Topic topic) {
    Sampling& own = samplings_[static_cast<std::size_t>(topic)];
    own = {own.stride * 2, 0};
    for (Track& track : tracks_) {
        if (track.topic != topic) continue;
        for (Key& key : std::exchange(track.keys, {})) append(track, std::move(key));
    }
}

void Tracks::set(std::size_t track, std::uint64_t tick, std::string value) {
    const Topic topic = tracks_[track].topic;
    append(tracks_[track], {tick, std::move(value)});
    const Sampling& own = sampling(topic);
    while (own.bytes > topics[static_cast<std::size_t>(topic)].budget &&
           (own.stride < extent_.last || own.radius() > 0))
        thin(topic);
}

std::string Tracks::channels_json() const {
    return json::list(channels_, [](const auto& channel) {
        return json::object({{"topic", json::text(topics[static_cast<std::size_t>(channel.first)].key)},
                             {"name", json::text(channel.second)}});
    });
}

std::string Tracks::entities_json() const {
    const auto track_json = [&](const auto& numbered) {
        const Track& track = tracks_[numbered.second];
        std::uint64_t before = 0;
        const auto step = [&](const Key& key) { return std::to_string(key.tick - std::exchange(before, key.tick)); };
        return fmt::format("[{},{},{}]", track.channel, json::list(track.keys, step),
                           json::list(track.keys, [](const Key& key) { return std::string_view(key.value); }));
    };
    return json::list(entities_, [&](const Entity& entity) {
        return json::object({{"name", json::text(entity.name)},
                             {"prefab", json::text(entity.prefab)},
                             {"tracks", json::list(entity.tracks, track_json)}});
    });
}

std::string Tracks::sampling_json() const {
    const Sampling& motion = sampling(Topic::position);
    return fmt::format(R"({{"stride":{},"radius":{},"focus":{}}})", motion.stride, motion.radius(), extent_.focus);
}

std::vector<std::string> Tracks::losses() const {
    std::vector<std::string> sentences;
    if (is_full_) sentences.push_back(fmt::format("Only the first {} entities are shown.", entities_.size() - 1));
    if (quiet_stride_ > 1) {
        sentences.push_back(
            fmt::format("Ticks without an event are sampled every {} ticks, except within {} of tick {}.",
                        quiet_stride_, widest_radius, extent_.focus));
    }
    for (std::size_t topic = 0; topic < topic_count; ++topic) {
        const Sampling& own = samplings_[topic];
        if (own.stride == 1) continue;
        sentences.push_back(fmt::format("{} are sampled every {} ticks, and on every tick within {} of tick {}.",
                                        topics[topic].plural, own.stride, own.radius(), extent_.focus));
    }
    return sentences;
}

}  // namespace cbp::view
