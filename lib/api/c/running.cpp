#include "api/c/boundary.hpp"

using namespace cbp;
using namespace cbp::c;

namespace {

SimulationOptions options_of(const cbp_start& start) {
    SimulationOptions options{
        .script = start.without_script == 0, .record = start.record != 0, .threads = start.threads};
    if (start.seed != nullptr) options.seed = *start.seed;
    if (start.longest_tick_ms != 0) options.longest_tick = std::chrono::milliseconds(start.longest_tick_ms);
    if (start.retained_events != 0) options.retained_events = start.retained_events;
    if (start.most_entities != 0) options.most_entities = start.most_entities;
    return options;
}

const char* or_empty(const char* words) { return words != nullptr ? words : ""; }

}  // namespace

cbp_status cbp_simulation_new(const cbp_scenario* scenario, const cbp_start* start, cbp_simulation** simulation) {
    return guarded([&] {
        auto& result = need(simulation);
        result = handle_of(new Simulation(need(scenario), options_of(start != nullptr ? *start : cbp_start{})));
    });
}

void cbp_simulation_free(cbp_simulation* simulation) { delete reinterpret_cast<Simulation*>(simulation); }

cbp_status cbp_step(cbp_simulation* simulation, uint64_t ticks, const char* until, cbp_stop* stop) {
    return guarded([&] {
        const Stop why = of(simulation).step({ticks, or_empty(until)});
        if (stop != nullptr) *stop = static_cast<cbp_stop>(why);
    });
}

cbp_status cbp_tick(const cbp_simulation* simulation, uint64_t* tick) {
    return guarded([&] { need(tick) = of(simulation).tick(); });
}

cbp_status cbp_progress_of(const cbp_simulation* simulation, cbp_progress* progress) {
    return guarded([&] { need(progress) = static_cast<cbp_progress>(of(simulation).status()); });
}

cbp_status cbp_problems(const cbp_simulation* simulation, const char* const** texts, size_t* count) {
    return guarded([&] {
        std::vector<std::string> all;
        if (const std::optional<Problem> fault = of(simulation).fault()) all.push_back(fault->text);
        for (const Failure& failure : of(simulation).failures()) all.push_back(failure.problem.text);
        for (const Problem& refusal : of(simulation).refusals()) all.push_back(refusal.text);
        give(std::move(all), texts, count);
    });
}

cbp_status cbp_metrics(const cbp_simulation* simulation, const cbp_named** metrics, size_t* count) {
    return guarded([&] {
        std::vector<NamedValue> known;
        for (const auto& [name, value] : of(simulation).metrics()) {
            if (value) known.push_back({name, *value});
        }
        give(std::move(known), metrics, count);
    });
}

cbp_status cbp_events(const cbp_simulation* simulation, uint64_t after, const cbp_event** events, size_t* count) {
    return guarded([&] { give(of(simulation).events(after), events, count); });
}

cbp_status cbp_hold(cbp_simulation* simulation, const char* key, uint64_t ticks) {
    return guarded([&] { of(simulation).hold(text(key), ticks); });
}

cbp_status cbp_release(cbp_simulation* simulation, const char* key) {
    return guarded([&] { of(simulation).release(text(key)); });
}

cbp_status cbp_talk(cbp_simulation* simulation, cbp_entity speaker) {
    return guarded([&] { of(simulation).talk({speaker}); });
}

cbp_status cbp_choose(cbp_simulation* simulation, const char* reply) {
    return guarded([&] { of(simulation).choose(text(reply)); });
}

cbp_status cbp_send(cbp_simulation* simulation, cbp_entity target, const char* command, const cbp_value* arguments,
                    size_t count) {
    return guarded([&] { of(simulation).send({target}, text(command), from_c(arguments, count)); });
}

cbp_status cbp_perform(cbp_simulation* simulation, const char* statement, cbp_entity as) {
    return guarded([&] { of(simulation).perform(text(statement), {as}); });
}

cbp_status cbp_add(cbp_simulation* simulation, cbp_entity entity, const char* component, const cbp_named* fields,
                   size_t count) {
    return guarded([&] { of(simulation).add({entity}, text(component), from_c(fields, count)); });
}

cbp_status cbp_remove(cbp_simulation* simulation, cbp_entity entity, const char* component) {
    return guarded([&] { of(simulation).remove({entity}, text(component)); });
}

cbp_status cbp_entities(const cbp_simulation* simulation, const char* kind, const cbp_entity** entities,
                        size_t* count) {
    return guarded([&] { give(of(simulation).entities(or_empty(kind)), entities, count); });
}

cbp_status cbp_find(const cbp_simulation* simulation, const char* name, cbp_entity* entity) {
    return guarded([&] { need(entity) = of(simulation).entity(text(name)).id; });
}

cbp_status cbp_name(const cbp_simulation* simulation, cbp_entity entity, const char** name) {
    return guarded([&] { give(of(simulation).name({entity}), name); });
}

cbp_status cbp_components(const cbp_simulation* simulation, cbp_entity entity, const char* const** names,
                          size_t* count) {
    return guarded([&] { give(of(simulation).components({entity}), names, count); });
}

cbp_status cbp_states(const cbp_simulation* simulation, cbp_entity entity, const char* const** names, size_t* count) {
    return guarded([&] {
        std::vector<std::string> all;
        for (const auto& [machine, states] :
             entity != 0 ? of(simulation).states({entity}) : of(simulation).scene_states()) {
            for (const std::string& state : states) all.emplace_back(machine).append(".").append(state);
        }
        give(std::move(all), names, count);
    });
}

cbp_status cbp_fields(const cbp_simulation* simulation, cbp_entity entity, const cbp_named** fields, size_t* count) {
    return guarded(
        [&] { give(entity != 0 ? of(simulation).fields({entity}) : of(simulation).world(), fields, count); });
}

cbp_status cbp_get(const cbp_simulation* simulation, cbp_entity entity, const char* field, cbp_value* value) {
    return guarded([&] {
        give(entity != 0 ? of(simulation).get({entity}, text(field)) : of(simulation).get_world(text(field)), value);
    });
}

cbp_status cbp_set(cbp_simulation* simulation, cbp_entity entity, const char* field, const cbp_value* value) {
    return guarded([&] {
        const std::vector<NamedValue> one{{text(field), from_c(need(value))}};
        return entity != 0 ? of(simulation).set({entity}, one) : of(simulation).set_world(one);
    });
}

cbp_status cbp_columns(const cbp_simulation* simulation, const char* kind, const char* field,
                       const cbp_column** columns, size_t* count) {
    return guarded([&] { give(of(simulation).columns(or_empty(kind), text(field)), columns, count); });
}

cbp_status cbp_entity_at(const cbp_simulation* simulation, const cbp_column* column, size_t row, cbp_entity* entity) {
    return guarded(
        [&] { need(entity) = of(simulation).entity_at({{}, need(column).table, need(column).field}, row).id; });
}

cbp_status cbp_evaluate(const cbp_simulation* simulation, const char* expression, cbp_entity as, cbp_value* value) {
    return guarded([&] { give(of(simulation).evaluate(text(expression), {as}), value); });
}

cbp_status cbp_replies(const cbp_simulation* simulation, const cbp_reply** replies, size_t* count) {
    return guarded([&] { give(of(simulation).dialogue().value_or(Dialogue{}).replies, replies, count); });
}

cbp_status cbp_draw_list(const cbp_simulation* simulation, const cbp_drawing** drawings, size_t* count) {
    return guarded([&] { give(of(simulation).draw_list(), drawings, count); });
}

cbp_status cbp_fork(const cbp_simulation* simulation, cbp_simulation** fork) {
    return guarded([&] {
        auto& result = need(fork);
        result = handle_of(new Simulation(of(simulation).fork()));
    });
}

cbp_status cbp_restore(cbp_simulation* simulation, const cbp_simulation* other) {
    return guarded([&] { of(simulation).restore(of(other)); });
}

cbp_status cbp_save(const cbp_simulation* simulation, const char** bytes, size_t* count) {
    return guarded([&] {
        std::string saved = of(simulation).save();
        need(count) = saved.size();
        give(std::move(saved), bytes);
    });
}

cbp_status cbp_restore_saved(cbp_simulation* simulation, const char* bytes, size_t count) {
    return guarded([&] { of(simulation).restore(std::string_view(list(bytes, count).data(), count)); });
}

cbp_status cbp_hash(const cbp_simulation* simulation, uint64_t* hash) {
    return guarded([&] { need(hash) = of(simulation).hash(); });
}

cbp_status cbp_replay_scenario(const cbp_simulation* simulation, const char** yaml) {
    return guarded([&] { give(of(simulation).replay_scenario(), yaml); });
}
