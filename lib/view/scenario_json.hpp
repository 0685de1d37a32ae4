// What the page shows of a scenario that is the same on every tick.
#pragma once

#include <string>

#include "engine/scenario.hpp"
#include "view/diagram/diagram.hpp"

namespace cbp::view {

// In all. What does not fit is left out, a mesh being drawn as its bounds, and the page says so.
constexpr std::size_t most_source_bytes = 1'000'000;
constexpr std::size_t most_diagram_bytes = 1'000'000;
constexpr std::size_t most_reply_bytes = 200'000;
constexpr std::size_t most_grid_cells = 1'100'000;
constexpr std::size_t most_mesh_parts = 45'000;  // vertices and triangles

std::string scenario_json(const engine::Compiled& compiled, const Counts& counts);

// Its name, or else its file's.
std::string title_of(const engine::Compiled& compiled);

}  // namespace cbp::view
