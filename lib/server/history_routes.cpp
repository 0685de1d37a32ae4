// A simulation's past: its events, its snapshots and its inputs.
#include <fmt/format.h>

#include "server/limits.hpp"
#include "server/routes.hpp"
#include "view/live.hpp"

namespace cbp::server {
namespace {

Response events(const Ask& ask) {
    Json json;
    add_events(json, ask.simulation(), ask.parameters.value("after", std::uint64_t{0}),
               ask.parameters.value("limit", SIZE_MAX));
    return reply(json);
}

Response moment(const Ask& ask) {
    std::optional<std::uint64_t> after;
    if (ask.parameters.contains("after")) after = ask.parameters["after"].get<std::uint64_t>();
    return {200, "application/json",
            view::live_moment(ask.simulation(), after, text_of(state_of(*ask.instance)),
                              text_of(dialogue_of(ask.simulation())))};
}

// The lock is never held while sending, so a client that does not read holds up nobody.
void stream_events(Instance& instance, std::uint64_t after, const Send& send) {
    constexpr std::size_t batch = 500;
    constexpr std::chrono::milliseconds between_looks{250};  // at whether the client is still there
    constexpr std::chrono::seconds between_heartbeats{15};
    const Simulation& simulation = instance.simulation;
    const auto is_finished = [&] { return instance.is_closed() || simulation.status() != Status::running; };
    Clock::time_point last_sent = Clock::now();
    for (bool ended = false; !ended;) {
        std::unique_lock lock(instance.mutex);
        instance.changed.wait_for(lock, between_looks,
                                  [&] { return simulation.last_event() > after || is_finished(); });
        const std::vector<Event> taken = simulation.events(after, batch);
        const std::uint64_t skipped_to = taken.empty() ? simulation.last_event() : taken.front().id - 1;
        ended = is_finished() && taken.size() < batch;
        const std::string end = ended ? fmt::format("event: end\ndata: {}\n\n", text_of(state_of(instance))) : "";
        lock.unlock();

        std::string text;
        if (skipped_to > after)
            text = fmt::format("event: gap\nid: {}\ndata: {{\"dropped\":{}}}\n\n", skipped_to, skipped_to - after);
        for (const Event& event : taken) text += fmt::format("id: {}\ndata: {}\n\n", event.id, text_of(json_of(event)));
        after = std::max(after, skipped_to + taken.size());
        if (text.empty() && Clock::now() - last_sent > between_heartbeats) text = ":\n\n";
        if (!text.empty()) last_sent = Clock::now();
        if (!send(text + end)) return;
    }
}

Response follow(const Ask& ask) {
    const std::string resumed(lookup(ask.request.headers, "last-event-id"));
    const std::uint64_t after = resumed.empty() ? ask.parameters.value("after", std::uint64_t{0})
                                                : parse_parameter("after", resumed).get<std::uint64_t>();
    auto permit = std::make_shared<Permit>(ask.registry.followers, limits::followers, "followers");
    return {.content_type = "text/event-stream", .stream = [instance = ask.instance, after, permit](const Send& send) {
                stream_events(*instance, after, send);
            }};
}

Response take_snapshot(const Ask& ask) {
    Instance& instance = *ask.instance;
    if (instance.snapshots.size() >= limits::snapshots)
        throw Refusal(429,
                      fmt::format("the simulation is at its limit of {} snapshots; delete one", limits::snapshots));
    instance.snapshots.emplace(++instance.snapshots_made, instance.simulation.fork());
    return reply({{"snapshot", instance.snapshots_made}, {"tick", instance.simulation.tick()}});
}

auto find_snapshot(const Ask& ask) {
    const auto found = ask.instance->snapshots.find(ask.parameters["snapshot"]);
    if (found == ask.instance->snapshots.end()) throw Refusal(404, "the simulation has no such snapshot");
    return found;
}

Response delete_snapshot(const Ask& ask) {
    ask.instance->snapshots.erase(find_snapshot(ask));
    return {};
}

Response restore(const Ask& ask) {
    ask.simulation().restore(find_snapshot(ask)->second);
    ask.instance->announce();
    return state_reply(ask);
}

Response save(const Ask& ask) { return {.content_type = "application/octet-stream", .body = ask.simulation().save()}; }

Response load(const Ask& ask) {
    ask.simulation().restore(ask.request.body);
    ask.instance->announce();
    return state_reply(ask);
}

Response fork(const Ask& ask) {
    return created(*ask.registry.add([&] { return ask.simulation().fork(); }));
}
Response hash(const Ask& ask) { return reply({{"hash", fmt::format("{:016x}", ask.simulation().hash())}}); }
Response replay(const Ask& ask) {
    return {.content_type = "application/yaml", .body = ask.simulation().replay_scenario()};
}

}  // namespace

std::vector<Route> history_routes() {
    constexpr std::string_view bytes = "application/octet-stream";
    return {
        {"GET", "/simulations/{id}/events", "The retained events", "", "Events", events, 200, {"after", "limit"}},
        {"GET",
         "/simulations/{id}/events/stream",
         "Follow the events; Last-Event-ID resumes",
         "",
         "text/event-stream",
         follow,
         200,
         {"after"}},
        {"GET",
         "/simulations/{id}/view",
         "What the live viewer shows; its form may change",
         "",
         "application/json",
         moment,
         200,
         {"after"}},
        {"POST", "/simulations/{id}/snapshots", "Keep where it stands", "", "Snapshot", take_snapshot, 201},
        {"DELETE", "/simulations/{id}/snapshots/{snapshot}", "Forget a snapshot", "", "", delete_snapshot, 204},
        {"POST", "/simulations/{id}/snapshots/{snapshot}/restore", "Go back to a snapshot", "", "State", restore},
        {"GET", "/simulations/{id}/state", "Download its state", "", bytes, save},
        {"PUT", "/simulations/{id}/state", "Go on from a downloaded state", bytes, "State", load},
        {"GET", "/simulations/{id}/hash", "The hash of its state", "", "Hash", hash},
        {"POST", "/simulations/{id}/fork", "Make a new simulation that goes on from here", "", "State", fork, 201},
        {"GET", "/simulations/{id}/export", "A scenario that replays its inputs", "", "application/yaml", replay},
    };
}

}  // namespace cbp::server
