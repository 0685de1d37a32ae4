// Diagrams as pictures.
#pragma once

#include <span>
#include <string>

#include "view/diagram/diagram.hpp"

namespace cbp::view {

// A larger picture could not be read, and an arrow's cost grows with the rows that it passes.
constexpr std::size_t most_drawn_nodes = 500;
constexpr std::size_t most_drawn_edges = 1'000;

inline bool can_draw(const Diagram& diagram) {
    return diagram.nodes.size() <= most_drawn_nodes + 1 && diagram.edges.size() <= most_drawn_edges;
}

// A file that stands alone. Each diagram must pass can_draw().
std::string to_svg(std::span<const Diagram> diagrams);
// An element for a page that has diagram.css. Its parts say which node they are, and their place_of() in the sources.
std::string to_svg_element(const Diagram& diagram, const Sources& sources);

// `FILE:LINE:COLUMN`, the file by its number.
std::string place_of(Span span, const Sources& sources);

}  // namespace cbp::view
