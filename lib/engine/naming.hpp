// How a scenario's own code can mean an entity, for whatever writes scenarios.
#pragma once

#include <fmt/core.h>

#include "store/describe.hpp"

namespace cbp::engine {

// It is `none` while no entity of that name, such as `arrow#3`, is alive.
inline std::string spawned_expression(std::string_view name) {
    return fmt::format("best(0 for {} where '{{it}}' == '{}')", name.substr(0, name.find('#')), name);
}

// Only declared entities can be named outright.
inline std::string expression_for(const store::State& state, store::EntityName entity) {
    std::string name;
    store::append_name(name, state, entity);
    return state.program->makers[entity.maker].counter == program::no_id ? name : spawned_expression(name);
}

}  // namespace cbp::engine
