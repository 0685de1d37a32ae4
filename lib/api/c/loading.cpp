#include "api/c/boundary.hpp"

using namespace cbp;
using namespace cbp::c;

namespace {

struct Callback {
    cbp_callback code;
    void* user;

    // `call` has all but the arguments.
    void run(cbp_call& call, std::span<const Value> given) const {
        const std::vector<cbp_value> arguments = to_c(given);
        call.arguments = arguments.data();
        call.argument_count = arguments.size();
        if (const char* failure = code(user, &call)) throw std::runtime_error(failure);
    }

    Value operator()(std::span<const Value> arguments) const {
        cbp_call call{};
        run(call, arguments);
        return from_c(call.result);
    }

    void operator()(const Call& from, std::span<Value> own = {}) const {
        std::vector<cbp_value> fields = to_c(std::span<const Value>(own));
        cbp_call call{handle_of(&from.simulation), from.entity.id, nullptr, 0, fields.data(), fields.size()};
        run(call, from.arguments);
        std::ranges::move(from_c(fields.data(), fields.size()), own.begin());
    }
};

}  // namespace

cbp_status cbp_options_new(cbp_options** options) {
    return guarded([&] {
        auto& result = need(options);
        result = new cbp_options();
    });
}

void cbp_options_free(cbp_options* options) { delete options; }

cbp_status cbp_options_text(cbp_options* options, const char* yaml) {
    return guarded([&] { need(options).text = text(yaml); });
}

cbp_status cbp_options_test(cbp_options* options, const char* name) {
    return guarded([&] { need(options).test = text(name); });
}

cbp_status cbp_options_root(cbp_options* options, const char* folder) {
    return guarded([&] { need(options).root = text(folder); });
}

cbp_status cbp_options_param(cbp_options* options, const char* name, const char* value) {
    return guarded([&] { need(options).params[text(name)] = text(value); });
}

cbp_status cbp_options_ticks(cbp_options* options, uint64_t ticks) {
    return guarded([&] { need(options).ticks = ticks; });
}

cbp_status cbp_options_events(cbp_options* options, int wanted) {
    return guarded([&] { need(options).events = wanted != 0; });
}

cbp_status cbp_options_reaction(cbp_options* options, const char* name, cbp_callback code, void* user) {
    return guarded([&] { need(options).host.reactions.push_back({text(name), Callback{need(code), user}}); });
}

cbp_status cbp_options_function(cbp_options* options, const char* name, const int32_t* types, size_t count,
                                cbp_callback code, void* user) {
    return guarded([&] {
        need(options).host.functions.push_back({text(name), from_c(types, count), Callback{need(code), user}});
    });
}

cbp_status cbp_options_component(cbp_options* options, const char* name, const cbp_named* fields, size_t count,
                                 cbp_callback update, void* user) {
    return guarded([&] {
        Component type{text(name), from_c(fields, count)};
        if (update != nullptr) type.update = Callback{update, user};
        need(options).host.components.push_back(std::move(type));
    });
}

cbp_status cbp_options_command(cbp_options* options, const char* name, const int32_t* types, size_t count,
                               cbp_callback code, void* user) {
    return guarded([&] {
        std::vector<Component>& components = need(options).host.components;
        if (components.empty()) throw Error(Error::Kind::conflict, "no component has been given yet");
        components.back().commands.push_back({text(name), from_c(types, count), Callback{need(code), user}});
    });
}

cbp_status cbp_scenario_load(const char* path, const cbp_options* options, cbp_scenario** scenario) {
    return guarded([&] {
        auto& result = need(scenario);
        result = new cbp_scenario{Scenario(text(path), options != nullptr ? *options : cbp_options())};
    });
}

void cbp_scenario_free(cbp_scenario* scenario) { delete scenario; }

cbp_status cbp_scenario_rate(const cbp_scenario* scenario, double* ticks_a_second) {
    return guarded([&] { need(ticks_a_second) = need(scenario).rate(); });
}
