#include "verify/why.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "store/describe.hpp"
#include "store/logical.hpp"
#include "verify/quoting.hpp"

namespace cbp::verify {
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

std::string source_line(const Sources& sources, Span span) {
    constexpr std::size_t long_line = 160;
    if (!span.known()) return "";
    const Location where = sources.locate(span);
    std::string_view line = where.line_text;
    if (line.size() > long_line) {
        line = sources.text(span).substr(0, sources.text(span).find('\n'));
        std::size_t end = std::min(line.size(), long_line);
        while (end < line.size() && !starts_character(line[end])) --end;
        line = line.substr(0, end);
    }
    return fmt::format("      {}:{}: {}\n", where.path, where.line,
                       line.substr(std::min(line.find_first_not_of(' '), line.size())));
}

std::string source_json(const Sources& sources, Span span) {
    if (!span.known()) return R"("file":null,"line":null)";
    const Location where = sources.locate(span);
    return fmt::format(R"("file":{},"line":{})", json_text(where.path), where.line);
}

}  // namespace

Why::Why(std::string entity, std::uint64_t tick, trace::Sink* next)
    : entity_(std::move(entity)), tick_(tick), next_(next) {}

void Why::take(const trace::Event& event) {
    if (event.tick == tick_ && event.subject() == entity_)
        events_.push_back({event.tick, std::string(event.line), event.rule});
    if (next_ != nullptr) next_->take(event);
}

void Why::look(const engine::Run& run, Side side) {
    const State& state = run.state();
    const std::optional<Handle> entity = find_living(state, entity_);
    (side == &Change::before ? existed_ : exists_) = entity.has_value();
    if (!entity) return;

    const auto note = [&](std::vector<Change>& changes, const std::string& name, std::string value) {
        const auto known = std::ranges::find(changes, name, &Change::name);
        (known != changes.end() ? *known : changes.emplace_back(Change{name})).*side = std::move(value);
    };
    const program::Shape& shape = state.program->shapes[store::table_of(*entity)];
    for (const program::MachineLayout& layout : shape.machines) {
        std::string leaves = leaves_of(state, *entity, layout);
        if (!leaves.empty()) note(states_, state.program->machines[layout.machine].name, std::move(leaves));
    }
    for (const program::Slot& slot : shape.slots) {
        if (slot.role == program::Slot::Role::data && state.holds(*entity, slot.guard))
            note(variables_, slot.name, value_of(state, *entity, slot));
    }
    for (const program::TalkerPart& talker : shape.talkers) {
        const Handle partner = state.get(*entity, talker.partner);
        if (state.readable(partner)) partners_.push_back(store::name_of(state, partner));
    }
}

void Why::look_before(const engine::Run& run) {
    if (!run.outcome().fault) look(run, &Change::before);
}

void Why::look_after(const engine::Run& run) {
    if (run.tick() < tick_) {
        objection_ = fmt::format("the run ended on tick {}, before tick {}", run.tick(), tick_);
        return;
    }
    stopped_ = run.outcome().fault.has_value();
    if (!stopped_) look(run, &Change::after);
    for (const sim::Verdict& verdict : run.verdicts()) {
        if (verdict.entity == entity_ || (is_of_dialogue(verdict) && std::ranges::count(partners_, verdict.entity) > 0))
            verdicts_.push_back(verdict);
    }
    if (!existed_ && !exists_ && events_.empty()) {
        objection_ = fmt::format("there is no entity '{}' on tick {}{}", entity_, tick_,
                                 stopped_ ? "" : guess_at(run.state(), entity_));
    }
}

std::string Why::render_text(const Sources& sources) const {
    std::string text = fmt::format("{} on tick {}{}\n", entity_, tick_,
                                   stopped_    ? ", on which the run stopped"
                                   : !exists_  ? ", on which it was destroyed"
                                   : !existed_ ? ", on which it was made"
                                               : "");
    const auto list = [&](std::string_view heading, std::string_view link, const std::vector<Change>& changes) {
        if (!changes.empty()) text += fmt::format("{}:\n", heading);
        for (const auto& [name, before, after] : changes) {
            const bool changed = existed_ && exists_ && before != after;
            text += fmt::format("  {}{}{}{}\n", name, link, changed ? before.value_or("-") + " -> " : "",
                                (exists_ ? after : before).value_or("-"));
        }
    };
    list("states", ": ", states_);
    list("variables", " = ", variables_);

    text += events_.empty() ? "events: none\n" : "events:\n";
    for (const trace::SpooledEvent& event : events_)
        text += fmt::format("  {}\n{}", event.line.substr(entity_.size() + 1), source_line(sources, event.rule));
    text += verdicts_.empty() ? "considered: nothing\n" : "considered:\n";
    for (const sim::Verdict& verdict : verdicts_) {
        text += fmt::format("  {:<3} {}{}{}\n{}", verdict.held ? "yes" : "no", verdict.rule,
                            verdict.values.empty() ? "" : ": ", fmt::join(verdict.values, ", "),
                            source_line(sources, verdict.span));
    }
    return text;
}

std::string Why::render_json(const Sources& sources) const {
    const auto change_json = [](const Change& change) {
        return fmt::format(R"({{"name":{},"before":{},"after":{}}})", json_text(change.name),
                           change.before ? json_text(*change.before) : "null",
                           change.after ? json_text(*change.after) : "null");
    };
    const auto event_json = [&](const trace::SpooledEvent& kept) {
        const trace::Event event{kept.tick, kept.line};
        return fmt::format(R"({{"kind":{},"detail":{},{}}})", json_text(event.kind()), json_text(event.detail()),
                           source_json(sources, kept.rule));
    };
    const auto verdict_json = [&](const sim::Verdict& verdict) {
        return fmt::format(R"({{"rule":{},"held":{},"values":{},{}}})", json_text(verdict.rule), verdict.held,
                           json_list(verdict.values, json_text), source_json(sources, verdict.span));
    };
    return fmt::format(R"({{"entity":{},"tick":{},"states":{},"variables":{},"events":{},"considered":{}}})",
                       json_text(entity_), tick_, json_list(states_, change_json), json_list(variables_, change_json),
                       json_list(events_, event_json), json_list(verdicts_, verdict_json));
}

}  // namespace cbp::verify
