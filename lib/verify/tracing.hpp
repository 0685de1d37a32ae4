// The library's events and files, as lib/trace takes them.
#pragma once

#include <cbp/simulation.hpp>

#include "trace/event.hpp"

namespace cbp::verify {

inline trace::Event trace_event(const EventView& event) {
    // A word at a time, for the reason that api::Session::take() gives.
    const std::string_view text(event.text.data(), event.text.size());
    return {event.tick, text, {event.rule.file, event.rule.begin, event.rule.end}, event.id, event.cause};
}

// Its events go to the sink, which must outlive the run, and are not retained.
inline SimulationOptions tracing_to(trace::Sink& sink, SimulationOptions options = {}) {
    options.retained_events = 0;
    options.listener = [&sink](const EventView& event) { sink.take(trace_event(event)); };
    return options;
}

// What the events' rules point into.
inline Sources sources_of(const Scenario& scenario) {
    Sources sources;
    for (const auto& [path, text] : scenario.files()) sources.add(std::string(path), std::string(text));
    return sources;
}

}  // namespace cbp::verify
