// One direction of a grid: how coordinates along it become cells.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "base/maths.hpp"

namespace cbp::space {

// Cells `first` to `last`, both included. On an axis that wraps they may lie beyond its ends.
struct CellRun {
    std::int64_t first = 0;
    std::int64_t last = -1;

    std::int64_t size() const { return last - first + 1; }
};

struct GridAxis {
    static constexpr std::int32_t outside = -1;

    std::int32_t size = 0;
    bool wraps = false;

    std::int32_t cell_at(double coordinate) const {
        const double shifted = coordinate + 0.5;
        if (shifted >= 0 && shifted < size) return static_cast<std::int32_t>(shifted);
        if (!wraps || !std::isfinite(shifted)) return outside;
        return static_cast<std::int32_t>(maths::modulo(std::floor(shifted), size));
    }

    double wrapped(double coordinate) const {
        const double end = size - 0.5;
        if (!wraps || (coordinate >= -0.5 && coordinate < end) || !std::isfinite(coordinate)) return coordinate;
        const double rest = std::fmod(coordinate, size);
        if (rest >= end) return rest - size;
        if (rest >= -0.5) return rest;
        // The sum can round up to the end itself, which is outside.
        return rest + size < end ? rest + size : std::nextafter(end, 0.0);
    }

    // The cells that a run covers, each once, as two runs within the grid in rising order. The first may be empty.
    std::array<CellRun, 2> fold(CellRun run) const {
        if (run.size() >= size) return {CellRun{}, CellRun{0, size - 1}};
        const std::int64_t first = (run.first % size + size) % size;
        const std::int64_t last = first + run.size() - 1;
        if (last < size) return {CellRun{}, CellRun{first, last}};
        return {CellRun{0, last - size}, CellRun{first, size - 1}};
    }

    bool holds(CellRun run) const { return run.first >= 0 && run.last < size; }
};

}  // namespace cbp::space
