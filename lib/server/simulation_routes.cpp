// Making simulations, and moving them on.
#include <fmt/format.h>

#include "server/routes.hpp"

namespace cbp::server {
namespace {

// As `--set` would be given it.
std::string param_text(const Json& value) {
    if (value.is_string()) return value.get<std::string>();
    if (value.is_array()) return fmt::format("vec({})", fmt::join(value.get<Vec>(), ", "));
    return value.is_null() ? "none" : value.dump();
}

Scenario scenario_for(const Ask& ask) {
    const Json& body = ask.body;
    LoadOptions how{.test = body.value("test", ""), .root = ask.registry.options.root};
    if (!body.contains("file") && !body.contains("text")) throw Refusal(422, R"(the body needs "file" or "text")");
    if (how.root.empty()) {
        if (!body.contains("text")) throw Refusal(403, "the server reads no files, as it was started without --root");
        how.read_file = [](const std::string&) { return std::optional<std::string>(); };
    }
    if (body.contains("text")) how.text = body["text"].get<std::string>();
    if (body.contains("ticks")) how.ticks = body["ticks"].get<std::uint64_t>();
    for (const auto& [name, value] : member(body, "params").items()) how.params[name] = param_text(value);
    Json key = body;
    key.erase("seed");
    return ask.registry.load(key.dump(), body.value("file", "scenario.yaml"), how);
}

Response create(const Ask& ask) {
    const Options& options = ask.registry.options;
    SimulationOptions chosen{.script = ask.body.value("script", true),
                             .record = true,
                             .retained_events = options.retained_events,
                             .most_entities = options.most_entities,
                             .longest_tick = options.budget};
    if (ask.body.contains("seed")) chosen.seed = ask.body["seed"].get<std::uint64_t>();
    return created(*ask.registry.add([&] { return Simulation(scenario_for(ask), chosen); }));
}

// It takes no simulation's lock.
Response list(const Ask& ask) {
    Json all = Json::array();
    for (const auto& instance : ask.registry.all())
        all.push_back({{"id", instance->id}, {"name", instance->scenario.name()}});
    return reply({{"simulations", std::move(all)}});
}

Response remove(const Ask& ask) {
    ask.instance->close();
    ask.registry.remove(ask.instance->id);
    return {};
}

Json machine_json(const Machine& machine) {
    Json states = Json::array();
    for (const Machine::State& state : machine.states) {
        Json transitions = Json::array();
        for (const auto& [to, label, line] : state.transitions)
            transitions.push_back({{"to", to}, {"label", label}, {"line", line}});
        states.push_back({{"name", state.name},
                          {"kind", state.kind},
                          {"parent", state.parent},
                          {"initial", state.initial},
                          {"transitions", std::move(transitions)}});
    }
    return {{"name", machine.name}, {"states", std::move(states)}};
}

Response describe(const Ask& ask) {
    const Scenario& scenario = ask.instance->scenario;
    Json machines = Json::array();
    for (const Machine& machine : scenario.machines()) machines.push_back(machine_json(machine));
    Json grids = Json::array();
    for (const auto& [name, rows, solid] : scenario.grids())
        grids.push_back({{"name", name}, {"rows", rows}, {"solid", solid}});
    return reply({{"name", scenario.name()},
                  {"rate", scenario.rate()},
                  {"duration", scenario.duration()},
                  {"keys", scenario.keys()},
                  {"commands", scenario.commands()},
                  {"components", scenario.components()},
                  {"machines", std::move(machines)},
                  {"grids", std::move(grids)}});
}

void queue_one(Simulation& simulation, const Json& input) {
    const auto has = [&](const char* key) { return input.contains(key); };
    const auto text = [&](const char* key) {
        return input[key].is_string() ? input[key].get<std::string>() : input[key].dump();
    };
    const auto entity = [&](const char* key) { return has(key) ? simulation.entity(text(key)) : Entity{}; };
    const std::size_t helpers = (has("hold") && has("ticks") ? 1 : 0) + (has("do") && has("as") ? 1 : 0) +
                                (has("send") ? input.count("to") + input.count("arguments") : 0);
    if (input.size() == helpers + 1) {
        if (has("press")) return simulation.press(text("press"));
        if (has("hold")) return simulation.hold(text("hold"), input.value("ticks", std::uint64_t{0}));
        if (has("release")) return simulation.release(text("release"));
        if (has("talk")) return simulation.talk(entity("talk"));
        if (has("choose")) return simulation.choose(text("choose"));
        if (has("do")) return simulation.perform(text("do"), entity("as"));
        if (has("send") && has("to")) return send_command(simulation, entity("to"), text("send"), input);
    }
    throw Refusal(
        422,
        "an input is one of: press; hold, with ticks; release; talk; choose; do, with as; send, with to and arguments");
}

// All of them, or none.
void queue_inputs(const Ask& ask) {
    const std::size_t before = ask.simulation().waiting_inputs();
    try {
        for (const Json& input : member(ask.body, "input")) {
            ask.check_budget();
            queue_one(ask.simulation(), input);
        }
    } catch (...) {
        ask.simulation().keep_inputs(before);
        throw;
    }
}

// The ticks have been played, so a value that cannot be read must not cost the client their events.
void add_values(const Ask& ask, Json& json) {
    const Clock::time_point deadline = Clock::now() + ask.registry.options.budget;
    Json& values = json["values"] = Json::object();
    for (const Json& expression : member(ask.body, "values")) {
        const auto& code = expression.get_ref<const std::string&>();
        Json& value = values[code];
        try {
            if (Clock::now() > deadline) throw Error(Error::Kind::limit, "no time was left to read " + code);
            value = json_of(ask.simulation(), ask.simulation().evaluate(code));
        } catch (const Error& error) {
            json["problems"].push_back(json_of(error.first_problem()));
        }
    }
}

Response step(const Ask& ask) {
    constexpr std::array stops{"ticks", "condition", "budget", "over", "error"};
    Simulation& simulation = ask.simulation();
    if (ask.instance->speed() != 0) throw Refusal(409, "it is running in real time: pause it first, or use /input");
    const Until until{ask.body.value("ticks", ask.body.contains("until") ? LoadOptions::most_ticks : 1),
                      ask.body.value("until", ""), ask.registry.options.budget};
    if (ask.body.contains("until") && simulation.type_of(until.condition) != Type::boolean)
        throw Refusal(422, "'until' must be true or false");
    for (const Json& expression : member(ask.body, "values")) {
        ask.check_budget();
        simulation.type_of(expression.get_ref<const std::string&>());
    }
    queue_inputs(ask);

    const std::uint64_t last_event = simulation.last_event();
    Json problems = Json::array();
    const char* stop = stops.back();
    try {
        stop = stops.at(static_cast<std::size_t>(simulation.step(until)));
    } catch (const Error& error) {
        problems.push_back(json_of(error.first_problem()));
    }
    ask.instance->announce();
    for (const Problem& refusal : simulation.refusals()) problems.push_back(json_of(refusal));
    Json json = state_of(*ask.instance);
    json["stop"] = stop;
    json["problems"] = std::move(problems);
    json["dialogue"] = dialogue_of(simulation);
    add_events(json, simulation, last_event);
    add_values(ask, json);
    return reply(json);
}

Response input(const Ask& ask) {
    queue_inputs(ask);
    return state_reply(ask);
}

Response run(const Ask& ask) {
    ask.instance->run(ask.body.value("speed", 1.0), ask.registry.timekeepers);
    return state_reply(ask);
}

Response pause(const Ask& ask) {
    ask.instance->pause();
    return state_reply(ask);
}

}  // namespace

Response created(Instance& instance) {
    const std::scoped_lock lock(instance.mutex);
    Response response = reply(state_of(instance));
    response.headers = fmt::format("Location: /simulations/{}\r\n", instance.id);
    return response;
}

std::vector<Route> simulation_routes() {
    return {
        {"POST", "/simulations", "Load a scenario and play its tick 0", "Creation", "State", create, 201},
        {"GET", "/simulations", "List the simulations", "", "Simulations", list},
        {"GET", "/simulations/{id}", "Where it stands", "", "State", state_reply},
        {"DELETE", "/simulations/{id}", "End it", "", "", remove, 204},
        {"GET", "/simulations/{id}/scenario", "Its machines, grids, keys and commands", "", "Scenario", describe},
        {"POST", "/simulations/{id}/step", "Give input, play ticks and read values", "Step", "Stepped", step},
        {"POST", "/simulations/{id}/input", "Give input for the next tick", "Inputs", "State", input, 202},
        {"POST", "/simulations/{id}/run", "Run in real time, or resume", "Run", "State", run},
        {"POST", "/simulations/{id}/pause", "Stop running in real time", "", "State", pause},
    };
}

}  // namespace cbp::server
