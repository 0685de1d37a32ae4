// Grid::random_cell. The cells within reach form one run in each row, so they are counted a row at a time.
#include <algorithm>
#include <cmath>

#include "space/grid.hpp"

namespace cbp::space {
namespace {

// The first cell of the run that passes, or the one after the run. Every cell after one that passes does too.
template <typename Test>
std::int64_t first_passing(CellRun run, const Test& passes) {
    while (run.size() > 0) {
        const std::int64_t middle = run.first + run.size() / 2;
        if (passes(middle)) {
            run.last = middle - 1;
        } else {
            run.first = middle + 1;
        }
    }
    return run.first;
}

// The cells of an axis as seen from one coordinate: where it wraps, the nearest copy of each.
class AxisView {
public:
    AxisView(const GridAxis& axis, double coordinate) : origin_(axis.wrapped(coordinate)) {
        cells_.first = axis.wraps ? static_cast<std::int64_t>(std::ceil(origin_ - axis.size / 2.0)) : 0;
        cells_.last = cells_.first + axis.size - 1;
        nearest_ = static_cast<std::int64_t>(
            std::clamp(std::round(origin_), static_cast<double>(cells_.first), static_cast<double>(cells_.last)));
    }

    double offset(std::int64_t cell) const { return static_cast<double>(cell) - origin_; }
    double least_offset() const { return offset(nearest_); }

    // The cells whose offset passes a test that no smaller offset fails.
    template <typename Test>
    CellRun within(const Test& passes) const {
        if (!passes(least_offset())) return {};
        return {first_passing({cells_.first, nearest_}, [&](std::int64_t cell) { return passes(offset(cell)); }),
                first_passing({nearest_, cells_.last}, [&](std::int64_t cell) { return !passes(offset(cell)); }) - 1};
    }

    // The copy of a cell of the grid that this view has.
    std::int64_t copy_of(std::int64_t cell) const {
        if (cell < cells_.first) return cell + cells_.size();
        return cell > cells_.last ? cell - cells_.size() : cell;
    }

private:
    double origin_;
    CellRun cells_;
    std::int64_t nearest_ = 0;
};

struct Stretch {
    CellRun columns;
    std::int64_t row = 0;
    std::int64_t open_before = 0;  // in earlier stretches
};

}  // namespace

std::optional<Vec3> Grid::random_cell(Vec3 point, double radius, double draw) const {
    if (!std::isfinite(point.x) || !std::isfinite(point.z)) return std::nullopt;
    const AxisView along_x(x_, point.x);
    const AxisView along_z(z_, point.z);
    const auto in_reach = [&](double x, double z) { return length_squared({x, point.y, z}) <= radius * radius; };
    const auto count_open = [&](CellRun columns, std::int64_t row) {
        return columns.size() - count_solid(columns, {row, row});
    };

    std::vector<Stretch> stretches;
    std::int64_t total = 0;
    for (const CellRun rows : z_.fold(along_z.within([&](double z) { return in_reach(along_x.least_offset(), z); }))) {
        for (std::int64_t row = rows.first; row <= rows.last; ++row) {
            const double z = along_z.offset(along_z.copy_of(row));
            for (const CellRun columns : x_.fold(along_x.within([&](double x) { return in_reach(x, z); }))) {
                const std::int64_t open = count_open(columns, row);
                if (open > 0) stretches.push_back({columns, row, total});
                total += open;
            }
        }
    }
    if (total == 0) return std::nullopt;

    const std::int64_t chosen = std::min(static_cast<std::int64_t>(draw * static_cast<double>(total)), total - 1);
    while (stretches.back().open_before > chosen) stretches.pop_back();
    const Stretch& stretch = stretches.back();
    const std::int64_t column = first_passing(stretch.columns, [&](std::int64_t last) {
        return stretch.open_before + count_open({stretch.columns.first, last}, stretch.row) > chosen;
    });
    return Vec3{static_cast<double>(column), 0, static_cast<double>(stretch.row)};
}

}  // namespace cbp::space
