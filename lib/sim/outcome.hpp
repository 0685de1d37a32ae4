// What a world's run gives, beyond its trace.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/maths.hpp"
#include "program/value.hpp"

namespace cbp::sim {

// What stopped a world.
struct Fault {
    Span span;
    std::string message;
    std::uint64_t tick = 0;
    std::string entity;
    std::vector<Note> notes;
};

struct Failure {
    program::Id check = 0;  // in Program::checks
    std::uint64_t tick = 0;
    std::string reason;
};

// Entities and rows are given by name.
using MetricValue = std::variant<std::monostate, double, bool, std::string, Vec3>;

struct Outcome {
    std::optional<Fault> fault;
    std::vector<Failure> failures;
    std::vector<MetricValue> metrics;  // once the world has ended without a fault

    // Keeps its memory.
    void clear() {
        fault.reset();
        failures.clear();
        metrics.clear();
    }
};

// A transition, reaction or reply that was considered in a tick that was explained.
struct Verdict {
    std::string entity;
    Span span;
    std::string rule;
    bool held = false;
    std::vector<std::string> values;  // `hp = 3`
};

}  // namespace cbp::sim
