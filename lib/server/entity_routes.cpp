// Looking at a simulation and changing it, by name.
#include <fmt/format.h>

#include "server/decoding.hpp"
#include "server/routes.hpp"

namespace cbp::server {
namespace {

Json states_json(const std::vector<ActiveStates>& machines) {
    Json json = Json::object();
    for (const auto& [machine, states] : machines) json[machine] = states;
    return json;
}

Json entity_json(const Ask& ask, Entity entity) {
    const Simulation& simulation = ask.simulation();
    std::vector<NamedValue> fields;
    if (!ask.parameters.contains("fields")) fields = simulation.fields(entity);
    const std::string wanted = ask.text("fields");
    for (const std::string_view field : split(wanted, ',')) {
        if (simulation.has_field(entity, field)) fields.push_back({std::string(field), simulation.get(entity, field)});
    }
    return {{"name", simulation.name(entity)},
            {"prefab", simulation.prefab(entity)},
            {"exists", simulation.exists(entity)},
            {"components", simulation.components(entity)},
            {"states", states_json(simulation.states(entity))},
            {"fields", json_of(simulation, fields)}};
}

Response list(const Ask& ask) {
    constexpr std::size_t page = 1000;
    const std::vector<Entity> all = ask.simulation().entities(ask.text("kind"));
    const std::size_t first = std::min(ask.parameters.value("offset", std::size_t{0}), all.size());
    const std::size_t count = std::min(ask.parameters.value("limit", page), all.size() - first);
    Json entities = Json::array();
    for (const Entity entity : std::span(all).subspan(first, count)) {
        ask.check_budget();
        entities.push_back(entity_json(ask, entity));
    }
    return reply({{"tick", ask.simulation().tick()}, {"total", all.size()}, {"entities", std::move(entities)}});
}

Response show(const Ask& ask) { return reply(entity_json(ask, ask.entity())); }

Response set(const Ask& ask) {
    ask.simulation().set(ask.entity(), values_from(ask.body));
    return show(ask);
}

Response add_component(const Ask& ask) {
    ask.simulation().add(ask.entity(), ask.text("component"), values_from(ask.body));
    return state_reply(ask);
}

Response remove_component(const Ask& ask) {
    ask.simulation().remove(ask.entity(), ask.text("component"));
    return state_reply(ask);
}

Response send(const Ask& ask) {
    send_command(ask.simulation(), ask.entity(), ask.body["command"], ask.body);
    return state_reply(ask);
}

Response show_world(const Ask& ask) {
    const Simulation& simulation = ask.simulation();
    return reply(
        {{"fields", json_of(simulation, simulation.world())}, {"states", states_json(simulation.scene_states())}});
}

Response set_world(const Ask& ask) {
    ask.simulation().set_world(values_from(ask.body));
    return show_world(ask);
}

Response evaluate(const Ask& ask) {
    const Simulation& simulation = ask.simulation();
    const Entity as = ask.body.contains("as") ? simulation.entity(ask.body["as"].get<std::string>()) : Entity{};
    return reply({{"value", json_of(simulation, simulation.evaluate(ask.body["expression"].get<std::string>(), as))}});
}

Response dialogue(const Ask& ask) { return reply({{"dialogue", dialogue_of(ask.simulation())}}); }

Response draw_list(const Ask& ask) {
    Json items = Json::array();
    for (const Drawing& drawing : ask.simulation().draw_list()) {
        items.push_back({{"entity", ask.simulation().name(drawing.entity)},
                         {"mesh", drawing.mesh},
                         {"material", drawing.material},
                         {"matrix", drawing.matrix},
                         {"on_screen", drawing.on_screen}});
    }
    return reply({{"items", std::move(items)}});
}

}  // namespace

std::vector<Route> entity_routes() {
    constexpr std::string_view entity = "/simulations/{id}/entities/{entity}";
    constexpr std::string_view component = "/simulations/{id}/entities/{entity}/components/{component}";
    return {
        {"GET",
         "/simulations/{id}/entities",
         "The living, in creation order",
         "",
         "Entities",
         list,
         200,
         {"kind", "fields", "offset", "limit"}},
        {"GET", entity, "Its components, states and fields", "", "Entity", show, 200, {"fields"}},
        {"PATCH", entity, "Set fields, at once", "Fields", "Entity", set},
        {"PUT", component, "Add a component in the next tick", "Fields", "State", add_component, 202},
        {"DELETE", component, "Remove a component in the next tick", "", "State", remove_component, 202},
        {"POST", "/simulations/{id}/entities/{entity}/commands", "Send a command in the next tick", "Command", "State",
         send, 202},
        {"GET", "/simulations/{id}/world", "The world's variables, and the scenes' states", "", "World", show_world},
        {"PATCH", "/simulations/{id}/world", "Set variables, at once", "Fields", "World", set_world},
        {"POST", "/simulations/{id}/evaluate", "Read an expression", "Expression", "Evaluated", evaluate},
        {"GET", "/simulations/{id}/dialogue", "The talk under way, and the replies on offer", "", "Talk", dialogue},
        {"GET", "/simulations/{id}/draw-list", "What the MeshRenderers draw", "", "DrawList", draw_list},
    };
}

}  // namespace cbp::server
