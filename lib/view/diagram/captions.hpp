// The words of a diagram, broken into lines and measured for the fixed-width font of diagram.css.
#pragma once

#include <string>
#include <vector>

#include "view/diagram/diagram.hpp"

namespace cbp::view {

struct Caption {
    static constexpr double line_height = 14;
    static constexpr double column_width = 6.65;

    std::vector<std::string> lines;
    int edge = -1;  // that it tells of

    double width() const;
    double height() const { return static_cast<double>(lines.size()) * line_height; }
};

// What a node says at its top: its name, its note, and the edges that do not leave it.
struct Heading {
    static constexpr double padding = 10;
    static constexpr double name_height = 28;
    static constexpr double name_column_width = 7.85;

    std::string name;
    std::string count;
    std::vector<Caption> captions;

    double width() const;
    double height() const;
};

struct Captions {
    explicit Captions(const Diagram& diagram);

    std::vector<Heading> headings;  // by node
    std::vector<Caption> labels;    // by edge
};

inline bool is_arrow(const Diagram::Edge& edge) { return edge.to != Diagram::Edge::nowhere && edge.to != edge.from; }

}  // namespace cbp::view
