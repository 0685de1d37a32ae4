#include "view/record/recording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "view/json.hpp"
#include "view/text.hpp"

namespace cbp::view {
namespace {

// Takes what comes before the first separator, and the separator, off the front.
std::string_view take_until(std::string_view& text, std::string_view separator) {
    const std::string_view head = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), head.size() + separator.size()));
    return head;
}

}  // namespace

void Recording::take(const trace::Event& event) {
    events_.take(event);
    has_news_ = true;
    extend_to(event.tick);
    if (event.kind() != "watch") return;
    std::string_view value = event.detail();
    const std::string label(take_until(value, " = "));
    tracks_.set(tracks_.track(Tracks::world, Topic::watch, label), event.tick, json::text(clipped(value, 120)));
}

void Recording::sample(const store::State& state, std::uint64_t tick) {
    extend_to(tick);
    if (first_ && !has_news_ && tracks_.passes_over_quiet(tick)) return;
    if (!first_) first_ = tick;
    has_news_ = false;
    sampler_.sample(state, tick);
}

void Recording::infer_states(std::size_t entity, const trace::Event& event) {
    std::string_view entered = event.detail();
    const std::size_t track = tracks_.track(entity, Topic::machine, std::string(take_until(entered, " ")));
    std::string_view left = take_until(entered, " -> ");
    std::vector<std::string>& active = inferred_[track];
    if (left == "-") active.clear();
    while (!left.empty()) std::erase(active, take_until(left, ","));
    while (!entered.empty()) active.emplace_back(take_until(entered, ","));
    tracks_.set(track, event.tick, json::text(fmt::format("{}", fmt::join(active, ","))));
}

void Recording::take_and_infer(const trace::Event& event) {
    take(event);
    const std::string_view kind = event.kind();
    if (kind != "spawn" && kind != "destroy" && kind != "state") return;
    const std::string prefab(kind == "spawn" && event.detail() != "-" ? event.detail() : "");
    const std::optional<std::size_t> entity = tracks_.add_entity(std::string(event.subject()), prefab, 1);
    if (!entity) return;
    if (kind == "state") return infer_states(*entity, event);
    tracks_.set(tracks_.track(*entity, Topic::alive, "alive"), event.tick, kind == "spawn" ? "1" : "0");
}

std::string Recording::json(const Sources* sources) const {
    std::vector<std::string> losses = tracks_.losses();
    if (const std::optional<std::string> loss = events_.loss()) losses.push_back(*loss);
    return json::object({{"first", std::to_string(first_.value_or(0))},
                         {"last", std::to_string(last_)},
                         {"channels", tracks_.channels_json()},
                         {"entities", tracks_.entities_json()},
                         {"sampling", tracks_.sampling_json()},
                         {"events", events_.json(sources)},
                         {"losses", json::list(losses, json::text)}});
}

}  // namespace cbp::view
