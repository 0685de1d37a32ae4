// The effects that only say what happened: trace events, and the values behind failures and verdicts.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "base/text.hpp"
#include "sim/settlement.hpp"
#include "store/describe.hpp"

namespace cbp::sim {

void Settlement::narrate(const Effect& effect, const Site& site, const Word* values) {
    Tracer& tracer = context_.tracer;
    const auto quote = [&](std::string& line, std::size_t first) {
        text_.clear();
        store::append_parts(text_, state_, std::span(site.types).subspan(first), values + first);
        append_quoted(line, text_);
    };
    switch (site.kind) {
    case Site::Kind::command: return narrate_command(effect, site, values);
    case Site::Kind::microstep: return narrate_microstep(effect, site);
    case Site::Kind::event: {
        std::string& line = tracer.begin(site.alone ? store::none : effect.actor).append(program_.texts[site.text]);
        if (!site.types.empty()) store::append_value(line, state_, site.types[0], values, store::Quoting::quoted);
        break;
    }
    case Site::Kind::log:
        quote(tracer.begin(effect.actor).append(site.text == 0 ? std::string_view("log ") : program_.texts[site.text]),
              0);
        break;
    case Site::Kind::say:
        quote(tracer.begin(values[0]).append("say ").append(program_.texts[site.text]).append(" "), 1);
        break;
    default: return;
    }
    tracer.commit(effect.world, site.span, cause_);
}

void Settlement::narrate_command(const Effect& effect, const Site& site, const Word* values) {
    CommandHeader header;
    std::memcpy(static_cast<void*>(&header), values, sizeof header);
    if (header.cause == CommandHeader::sent_in_this_drain) {
        header.cause = own_causes_.front();
        own_causes_.pop_front();
    }
    const program::Command& command = program_.commands[site.id];
    std::string& line = context_.tracer.begin(effect.actor).append("command ").append(command.name);
    store::append_arguments(line, state_, command.arguments, values + CommandHeader::words);
    if (header.sender != store::none && header.sender != effect.actor) {
        const bool readable = state_.readable(header.sender);
        store::append_name(line.append(" from "), state_,
                           readable ? state_.identity(header.sender).name : header.sender_name);
    }
    const Span rule = header.site == no_id ? Span{} : program_.sites[header.site].span;
    cause_ = command_ = context_.tracer.commit(effect.world, rule, header.cause);
}

// The line comes before whatever the microstep's blocks did, so its states are collected from the effects ahead.
void Settlement::narrate_microstep(const Effect& effect, const Site& site) {
    const auto& list = context_.workers.effects().list;
    const auto kind_at = [&](const Effect* other) {
        const bool own =
            other != list.data() + list.size() && other->serial == effect.serial && other->world == effect.world;
        return own ? std::optional(program_.sites[other->site].kind) : std::nullopt;
    };
    // Transitions of parallel regions that fire together make one line.
    if (&effect != list.data() && kind_at(&effect - 1) == Site::Kind::microstep) return;
    const Effect* ahead = &effect;
    while (kind_at(ahead) == Site::Kind::microstep) ++ahead;

    left_.clear();
    entered_.clear();
    for (; kind_at(ahead).value_or(Site::Kind::microstep) != Site::Kind::microstep; ++ahead) {
        const Site& next = program_.sites[ahead->site];
        if (next.kind == Site::Kind::left) left_.push_back(next.id);
        if (next.kind == Site::Kind::entered) entered_.push_back(next.id);
    }

    const program::Machine& machine = program_.machines[site.id];
    std::string& line = context_.tracer.begin(effect.actor).append("state ").append(machine.name);
    const auto append_states = [&](std::vector<Id>& states) {
        if (states.empty()) line += " -";
        if (states.size() > 1) std::ranges::sort(states);
        for (const Id& state : states) {
            line += &state == states.data() ? ' ' : ',';
            line += machine.states[state].name;
        }
    };
    append_states(left_);
    line += " ->";
    append_states(entered_);
    cause_ = context_.tracer.commit(effect.world, site.span, command_);
}

void Settlement::explain(const Effect& effect, const Site& site, const Word* values) {
    const std::string& text = program_.texts[site.text];
    if (site.kind == Site::Kind::note) {
        std::string note = text + " = ";
        store::append_value(note, state_, site.types[0], values, store::Quoting::quoted);
        if (std::ranges::find(notes_, note) == notes_.end()) notes_.push_back(std::move(note));
        return;
    }
    if (site.kind == Site::Kind::verdict) {
        context_.verdicts.push_back({store::name_of(state_, effect.actor), site.span, text, values[0] != 0, notes_});
    } else {
        std::string reason;
        store::append_parts(reason, state_, site.types, values);
        if (!notes_.empty()) reason += fmt::format(": {}", fmt::join(notes_, ", "));
        context_.fail(effect.world, site.id, std::move(reason));
    }
    notes_.clear();
}

}  // namespace cbp::sim
