// For the commands that work on the engine itself: on many worlds at once, or on the compiled program.
#pragma once

#include "api/session.hpp"
#include "scenario_options.hpp"

namespace cbp::app {

using api::or_throw;
using api::test_named;

struct EngineOptions : ScenarioOptions {
    std::vector<model::Override> overrides() const {
        std::vector<model::Override> list;
        for (const auto& [name, value] : params()) list.push_back({name, value});
        return list;
    }
    sim::Tuning tuning() const { return api::tuning_of(simulation_options()); }
    compile::Passes passes() const { return no_optimise ? compile::Passes::none() : compile::Passes{}; }
};

}  // namespace cbp::app
