// Calls the host's code. No exception of its may pass through the engine.
#include <fmt/format.h>

#include "api/session.hpp"

namespace cbp::api {
namespace {

template <class Code>
std::optional<std::string> failure_of(const Hosted& hosted, Code code) {
    try {
        code();
        return std::nullopt;
    } catch (const std::exception& error) {
        return fmt::format("the host's '{}' failed: {}", name_of(hosted), error.what());
    } catch (...) {
        return fmt::format("the host's '{}' failed", name_of(hosted));
    }
}

}  // namespace

void Session::react(const program::Site& site, store::Handle entity, const Word* arguments) {
    const Hosted& code = loaded->hosted[site.id];
    const std::vector<Value> values = to_values(state(), site.types, arguments);
    const Call call{*playing_for, {entity}, values};
    const std::optional<std::string> failure = failure_of(code, [&] {
        if (const auto* type = std::get_if<Component>(&code)) return run_native(*type, site, call);
        std::get<Reaction>(code).run(call);
    });
    if (failure) context().stop(0, site.span, *failure, entity);
}

void Session::run_native(const Component& type, const program::Site& site, const Call& call) {
    const Component::Code* code = &type.update;
    if (site.detail != 0) {
        const model::Component& declared =
            *std::ranges::find_if(loaded->compiled->model.components,
                                  [&](const model::Component& one) { return one.name.text == type.name; });
        code =
            &std::ranges::find(type.commands, declared.commands[site.detail - 1].name.text, &Component::Command::name)
                 ->run;
    }
    if (!*code) return;
    std::vector<const Field*> places;
    std::vector<Value> before;
    for (const NamedValue& own : type.fields) {
        places.push_back(&field(call.entity.id, program.texts[site.text] + "." + own.name));
        before.push_back(read(state(), *places.back(), call.entity.id));
    }
    std::vector<Value> after = before;
    (*code)(call, after);
    // What it left alone, it may have set through the simulation.
    for (std::size_t at = 0; at < after.size(); ++at) {
        if (after[at] != before[at])
            write(state(), *places[at], call.entity.id,
                  to_words(state(), places[at]->type, after[at], places[at]->name));
    }
}

bool Session::calculate(const program::Site& site, const Word* arguments, Word* result) {
    const Hosted& code = loaded->hosted[site.id];
    const std::optional<std::string> failure = failure_of(code, [&] {
        const std::span types(site.types);
        const Value value = std::get<Function>(code).run(to_values(state(), types.first(types.size() - 1), arguments));
        std::ranges::copy(to_words(state(), types.back(), value, name_of(code)), result);
    });
    if (failure) *result = state().texts.intern(*failure);
    return !failure;
}

bool Session::is_out_of_time() {
    if (!options.longest_tick) return false;
    using Clock = std::chrono::steady_clock;
    const Clock::rep now = Clock::now().time_since_epoch().count();
    Clock::rep start = 0;
    return !clock_start_.compare_exchange_strong(start, now) && Clock::duration(now - start) > *options.longest_tick;
}

}  // namespace cbp::api
