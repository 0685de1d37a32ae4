// Finds the entities of one run by name, without going through them all each time.
#pragma once

#include <unordered_map>

#include "store/state.hpp"

namespace cbp::api {

class NameIndex {
public:
    // Gives what store::entity_named() would.
    store::Handle find(const store::State& state, std::string_view name);

private:
    void catch_up(const store::State& state);

    std::unordered_map<std::string, store::Handle> latest_;  // some may be gone
    std::uint32_t last_serial_ = 0;
    unsigned searches_ = 0;
};

}  // namespace cbp::api
