// Each route is declared once: for finding it, for checking its requests, and for the OpenAPI document.
#pragma once

#include <nlohmann/json.hpp>

#include "server/instance.hpp"
#include "server/socket.hpp"

namespace cbp::server {

using Json = nlohmann::json;

// A request that fits its route. Under /simulations/{id}, the simulation's lock is held.
struct Ask {
    Registry& registry;
    const Request& request;
    Json body = Json::object();
    Json parameters = Json::object();  // from the path and the query
    std::shared_ptr<Instance> instance;
    Clock::time_point deadline;

    Simulation& simulation() const { return instance->simulation; }
    std::string text(const char* parameter) const { return parameters.value(parameter, ""); }
    Entity entity() const { return simulation().entity(text("entity")); }
    // For loops over what the request lists. Throws Refusal.
    void check_budget() const;
};

struct Route {
    std::string_view method;
    std::string_view path;  // its `{parameters}` and the query's are in schemas.json
    std::string_view summary;
    // Each is the name of a schema, or a media type, or empty if there is no body.
    std::string_view takes, gives;
    Response (*answer)(const Ask&);
    int status = 200;
    std::vector<std::string_view> query;
};

const std::vector<Route>& routes();
// The parts of the above, each in the file of its name.
std::vector<Route> simulation_routes();
std::vector<Route> entity_routes();
std::vector<Route> history_routes();

// Its lock must not be held.
Response created(Instance& instance);

// openapi.cpp
Json openapi_document();
// These throw Refusal.
Json parse_body(const std::string& text, std::string_view schema);
Json parse_parameter(const std::string& name, const std::string& text);

// json.cpp
std::string text_of(const Json& json);
Response reply(const Json& json);
Json json_of(const Simulation& simulation, const Value& value);
Json json_of(const Simulation& simulation, const std::vector<NamedValue>& values);
Json json_of(const Problem& problem);
Json json_of(const Event& event);
Json state_of(const Instance& instance);
inline Response state_reply(const Ask& ask) { return reply(state_of(*ask.instance)); }
Json dialogue_of(const Simulation& simulation);
// Adds `events`, and `dropped` for those that are no longer retained.
void add_events(Json& json, const Simulation& simulation, std::uint64_t after, std::size_t most = SIZE_MAX);
Value value_from(const Json& json);
std::vector<NamedValue> values_from(const Json& object);
// The member, or null. It is not copied.
const Json& member(const Json& object, const char* name);
// `command` is an object with `arguments`, perhaps.
void send_command(Simulation& simulation, Entity target, const std::string& name, const Json& command);

}  // namespace cbp::server
