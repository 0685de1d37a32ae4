// The API's types as JSON, and back.
#include <cmath>

#include "server/routes.hpp"

namespace cbp::server {
namespace {

// Whole numbers are written without a point, as in the trace.
Json number_json(double number) {
    constexpr double exact = 0x1p53;
    return std::trunc(number) == number && std::abs(number) < exact ? Json(static_cast<std::int64_t>(number))
                                                                    : Json(number);
}

}  // namespace

// An error may quote any bytes that were sent.
std::string text_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Response reply(const Json& json) { return {.content_type = "application/json", .body = text_of(json) + "\n"}; }

const Json& member(const Json& object, const char* name) {
    static const Json absent;
    const auto found = object.find(name);
    return found == object.end() ? absent : *found;
}

Json json_of(const Simulation& simulation, const Value& value) {
    switch (value.type()) {
    case Type::number: return number_json(value.as<double>());
    case Type::boolean: return value.as<bool>();
    case Type::text: return value.as<std::string>();
    case Type::entity: return value.as<Entity>() ? Json(simulation.name(value.as<Entity>())) : Json();
    case Type::vec: break;
    }
    const auto [x, y, z] = value.as<Vec>();
    return Json::array({number_json(x), number_json(y), number_json(z)});
}

Json json_of(const Simulation& simulation, const std::vector<NamedValue>& values) {
    Json object = Json::object();
    for (const auto& [name, value] : values) object[name] = json_of(simulation, value);
    return object;
}

Json json_of(const Problem& problem) {
    return {{"message", problem.message}, {"hint", problem.hint}, {"file", problem.file}, {"line", problem.line},
            {"column", problem.column},   {"text", problem.text}, {"tick", problem.tick}};
}

Json json_of(const Event& event) {
    Json json;
    json["id"] = event.id;
    json["tick"] = event.tick;
    json["subject"] = event.subject;
    json["kind"] = event.kind;
    json["detail"] = event.detail;
    return json;
}

Json state_of(const Instance& instance) {
    constexpr std::array statuses{"running", "ended", "faulted"};
    const Simulation& simulation = instance.simulation;
    const std::optional<Problem> fault = simulation.fault();
    Json json;
    json["id"] = instance.id;
    json["tick"] = simulation.tick();
    json["seed"] = simulation.seed();
    json["status"] = statuses.at(static_cast<std::size_t>(simulation.status()));
    json["speed"] = number_json(instance.speed());
    json["paused"] = simulation.paused();
    json["scene"] = simulation.scene();
    json["last_event"] = simulation.last_event();
    json["waiting_inputs"] = simulation.waiting_inputs();
    json["fault"] = fault ? json_of(*fault) : Json();
    Json& failures = json["failures"] = Json::array();
    for (const Failure& failure : simulation.failures()) {
        if (failure.invariant) failures.push_back(json_of(failure.problem));
    }
    Json& metrics = json["metrics"] = Json::object();
    for (const auto& [name, value] : simulation.metrics()) metrics[name] = value ? json_of(simulation, *value) : Json();
    return json;
}

Json dialogue_of(const Simulation& simulation) {
    const std::optional<Dialogue> dialogue = simulation.dialogue();
    if (!dialogue) return nullptr;
    Json replies = Json::array();
    for (const Dialogue::Reply& one : dialogue->replies)
        replies.push_back({{"id", one.id}, {"text", one.text}, {"enabled", one.enabled}, {"selected", one.selected}});
    return {{"listener", simulation.name(dialogue->listener)},
            {"speaker", simulation.name(dialogue->speaker)},
            {"state", dialogue->state},
            {"node", dialogue->node},
            {"replies", std::move(replies)}};
}

void add_events(Json& json, const Simulation& simulation, std::uint64_t after, std::size_t most) {
    const std::vector<Event> events = simulation.events(after, most);
    Json& list = json["events"] = Json::array();
    for (const Event& event : events) list.push_back(json_of(event));
    const std::uint64_t skipped_to = events.empty() ? simulation.last_event() : events.front().id - 1;
    json["dropped"] = skipped_to - std::min(after, skipped_to);
}

Value value_from(const Json& json) {
    if (json.is_number()) return json.get<double>();
    if (json.is_boolean()) return json.get<bool>();
    if (json.is_string()) return json.get<std::string>();
    if (json.is_array()) return json.get<Vec>();
    return Entity{};
}

std::vector<NamedValue> values_from(const Json& object) {
    std::vector<NamedValue> values;
    for (const auto& [name, value] : object.items()) values.push_back({name, value_from(value)});
    return values;
}

void send_command(Simulation& simulation, Entity target, const std::string& name, const Json& command) {
    std::vector<Value> arguments;
    for (const Json& argument : member(command, "arguments")) arguments.push_back(value_from(argument));
    simulation.send(target, name, arguments);
}

}  // namespace cbp::server
