#include "api/explainer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "api/event_log.hpp"
#include "api/problems.hpp"
#include "store/describe.hpp"
#include "store/logical.hpp"

namespace cbp::api {
namespace {

using store::Handle;
using store::State;

std::optional<Handle> find_living(const State& state, const std::string& name) {
    if (name == "world") return store::none;
    for (const Handle entity : state.worlds[0].roster) {
        if (state.exists(entity) && store::name_of(state, entity) == name) return entity;
    }
    return std::nullopt;
}

std::string guess_at(const State& state, const std::string& name) {
    constexpr std::size_t most_candidates = 10'000;
    std::vector<std::string> names{"world"};
    for (const Handle entity : state.worlds[0].roster) {
        if (state.exists(entity) && names.size() < most_candidates) names.push_back(store::name_of(state, entity));
    }
    const std::string guess = did_you_mean(name, names);
    return guess.empty() ? "" : "\n" + guess;
}

// Its active leaves, as the trace joins them.
std::string leaves_of(const State& state, Handle entity, const program::MachineLayout& layout) {
    const program::Machine& machine = state.program->machines[layout.machine];
    std::vector<std::string_view> leaves;
    for (std::size_t place = 0; place < machine.states.size(); ++place) {
        if (machine.states[place].leaf && state.holds(entity, layout.active[place]))
            leaves.emplace_back(machine.states[place].name);
    }
    return fmt::format("{}", fmt::join(leaves, ","));
}

std::string value_of(const State& state, Handle entity, const program::Slot& slot) {
    std::array<program::Word, 3> words{};
    for (std::size_t part = 0; part < slot.words.size(); ++part)
        words[part] =
            store::slot_word(state, state.tables[store::table_of(entity)], store::row_of(entity), slot.words[part]);
    std::string text;
    store::append_value(text, state, slot.type, words.data(), store::Quoting::quoted);
    return text;
}

bool is_of_dialogue(const sim::Verdict& verdict) {
    return !verdict.rule.starts_with("transition ") && !verdict.rule.starts_with("reaction ");
}

}  // namespace

void Explainer::begin(engine::Run& run) {
    run.explain(answer_.question.tick == 0);
    run.begin();
    run.explain(false);
    if (answer_.question.tick == 0) look_after(run);
}

void Explainer::advance(engine::Run& run, std::uint64_t target) {
    const std::uint64_t asked = answer_.question.tick;
    if (run.tick() < asked && asked <= target) {
        run.advance_to(asked - 1);
        if (run.is_over()) return;
        look(run, &Change::before);
        run.explain(true);
        run.advance_to(asked);
        run.explain(false);
        look_after(run);
    }
    run.advance_to(target);
}

void Explainer::take(const trace::Event& event) {
    if (event.tick == answer_.question.tick && event.subject() == answer_.question.entity)
        answer_.events.push_back(public_event(event));
}

void Explainer::look(const engine::Run& run, Side side) {
    const State& state = run.state();
    const std::optional<Handle> entity = find_living(state, answer_.question.entity);
    (side == &Change::before ? answer_.existed : answer_.exists) = entity.has_value();
    if (!entity) return;

    const auto note = [&](std::vector<Change>& changes, const std::string& name, std::string value) {
        const auto known = std::ranges::find(changes, name, &Change::name);
        (known != changes.end() ? *known : changes.emplace_back(Change{name})).*side = std::move(value);
    };
    const program::Shape& shape = state.program->shapes[store::table_of(*entity)];
    for (const program::MachineLayout& layout : shape.machines) {
        std::string leaves = leaves_of(state, *entity, layout);
        if (!leaves.empty()) note(answer_.states, state.program->machines[layout.machine].name, std::move(leaves));
    }
    for (const program::Slot& slot : shape.slots) {
        if (slot.role == program::Slot::Role::data && state.holds(*entity, slot.guard))
            note(answer_.variables, slot.name, value_of(state, *entity, slot));
    }
    for (const program::TalkerPart& talker : shape.talkers) {
        const Handle partner = state.get(*entity, talker.partner);
        if (state.readable(partner)) partners_.push_back(store::name_of(state, partner));
    }
}

void Explainer::look_after(const engine::Run& run) {
    const auto& [entity, tick] = answer_.question;
    played_ = true;
    answer_.stopped = run.outcome().fault.has_value();
    if (!answer_.stopped) look(run, &Change::after);
    for (const sim::Verdict& verdict : run.verdicts()) {
        if (verdict.entity == entity || (is_of_dialogue(verdict) && std::ranges::count(partners_, verdict.entity) > 0))
            answer_.verdicts.push_back({verdict.rule, verdict.held, verdict.values, public_place(verdict.span)});
    }
    if (!answer_.existed && !answer_.exists && answer_.events.empty()) {
        objection_ = fmt::format("there is no entity '{}' on tick {}{}", entity, tick,
                                 answer_.stopped ? "" : guess_at(run.state(), entity));
    }
}

const Explanation& Explainer::answer(const engine::Run& run) const {
    const std::uint64_t asked = answer_.question.tick;
    if (!played_ && run.is_over() && run.tick() < asked)
        throw conflict(fmt::format("the run ended on tick {}, before tick {}", run.tick(), asked));
    if (!played_) throw conflict(fmt::format("this simulation has not played tick {}", asked));
    if (!objection_.empty()) throw Error(Error::Kind::not_found, objection_);
    return answer_;
}

}  // namespace cbp::api
