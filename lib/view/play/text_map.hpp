// The world from above, in characters.
#pragma once

#include <string>
#include <vector>

#include "engine/scenario.hpp"
#include "space/bounds.hpp"

namespace cbp::view {

class TextMap {
public:
    struct Mark {
        Vec3 position;
        char letter = '?';
    };

    // It must outlive the map.
    explicit TextMap(const engine::Compiled& compiled);

    // The map only ever widens, so that the picture stays still.
    void include(Vec3 position) { bounds_.include(position); }
    // Rows of one length, and no more of either than asked for. An earlier mark covers a later one. There are
    // none while everything is on one spot.
    std::vector<std::string> draw(const std::vector<Mark>& marks, std::size_t columns, std::size_t rows) const;

private:
    const std::vector<space::Grid>& grids_;
    space::Bounds bounds_;
};

}  // namespace cbp::view
