// Finds the points that may be near a point.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/maths.hpp"
#include "base/plain_vector.hpp"

namespace cbp::space {

// Points sorted by their cell of a grid over the two widest axes. The grid repeats, so that far outliers cost nothing.
// Its rows are tall and its columns narrow, so that a search reads a few stretches, each fitted closely to its reach.
//
// Points are kept as floats, to be tested sixteen at a time, so a search can only narrow the candidates down.
class PointIndex {
public:
    // The columns may be read this far past their end.
    static constexpr std::size_t padding = 16;
    using Floats = std::array<float, 3>;

    // A point's place is its number in `points`. A usual reach of 0 asks for about two points to a cell.
    void build(std::span<const Vec3> points, double usual_reach);
    // Puts a point somewhere else, or adds one with the next place. Every search then reads it, until the next build.
    void put(std::uint32_t place, Vec3 point);

    std::size_t size() const { return size_; }
    std::size_t strays() const { return size_ - starts_.back(); }
    double row_height() const { return along_.cell; }
    // Whether a search of this reach reads every point.
    bool covers_all(double reach) const { return !(2 * reach < std::max(across_.period(), along_.period())); }

    const float* column(std::size_t axis) const { return columns_[axis].data(); }
    const std::uint32_t* places() const { return places_.data(); }

    [[gnu::always_inline]] Floats floats_of(Vec3 point) const {
        constexpr double farthest = 1e18;  // whose square is still a float
        const auto narrow = [=](double part) {
            return static_cast<float>(std::min(std::max(part, -farthest), farthest));
        };
        return {narrow(point.x - middle_.x), narrow(point.y - middle_.y), narrow(point.z - middle_.z)};
    }
    // No point within the reach is farther than this from the centre, squared, however the floats were rounded.
    [[gnu::always_inline]] static float bound(const Floats& centre, double reach) {
        const double size = double{std::abs(centre[0])} + std::abs(centre[1]) + std::abs(centre[2]) + reach;
        const auto widened = static_cast<float>(std::min(reach + size * 1e-6 + 1e-18, 1e19));
        return widened * widened;
    }

    // Points in one cell, and mostly those in cells with close numbers, are near each other.
    std::uint32_t cell_of(Vec3 point) const {
        const std::int64_t column = across_.line(point.*across_.part) & (across_.cells - 1);
        return static_cast<std::uint32_t>((along_.line(point.*along_.part) & (along_.cells - 1)) * across_.cells +
                                          column);
    }
    // How far apart they are on the grid's axis where that is farther.
    double spread(Vec3 a, Vec3 b) const {
        return std::max(std::abs(a.*across_.part - b.*across_.part), std::abs(a.*along_.part - b.*along_.part));
    }

    // Calls `visit` with the first and the end of stretches of the columns. They hold, once, every point within reach
    // of the box from `low` to `high`.
    template <class Visit>
    [[gnu::always_inline]] void for_each_stretch(const Vec3& low, const Vec3& high, double reach, Visit visit) const {
        // Squares of tiny distances round to zero, so those count as within any reach.
        reach = reach * (1 + 1e-9) + 1e-150;
        const std::int64_t left = across_.line(low.*across_.part - reach);
        const std::int64_t width = std::min(across_.line(high.*across_.part + reach) - left + 1, across_.cells);
        const std::int64_t top = along_.line(low.*along_.part - reach);
        const std::int64_t height = std::min(along_.line(high.*along_.part + reach) - top + 1, along_.cells);
        const std::int64_t first = left & (across_.cells - 1);
        const std::int64_t overhang = std::max<std::int64_t>(first + width - across_.cells, 0);
        // One row or two cannot be predicted, and reading a row too many is cheaper than guessing wrong.
        for (std::int64_t step = 0; step < std::max<std::int64_t>(height, 2); ++step) {
            const std::uint32_t* row = starts_.data() + ((top + step) & (along_.cells - 1)) * across_.cells;
            visit(row[first], row[first + width - overhang]);
            if (overhang > 0) visit(row[0], row[overhang]);
        }
        if (strays() != 0) visit(starts_.back(), static_cast<std::uint32_t>(size_));
    }

private:
    struct Axis {
        double Vec3::* part = &Vec3::x;
        double origin = 0;
        double cell = 1;
        double inverse_cell = 1;
        std::int64_t cells = 2;  // a power of two

        double period() const { return cell * static_cast<double>(cells); }
        // Truncating makes the cell at the origin twice as wide, but keeps coordinates in order, which is what counts.
        [[gnu::always_inline]] std::int64_t line(double coordinate) const {
            constexpr double farthest = 0x1p40;
            return static_cast<std::int64_t>(
                std::max(-farthest, std::min((coordinate - origin) * inverse_cell, farthest)));
        }
    };

    void choose_grid(std::span<const Vec3> points, double usual_reach);
    void resize(std::size_t entries);
    void write(std::uint32_t entry, std::uint32_t place, Vec3 point);

    Axis across_, along_;
    Vec3 middle_;
    std::size_t size_ = 0;
    std::vector<std::uint32_t> starts_{0};
    std::array<std::vector<float>, 3> columns_;
    std::vector<std::uint32_t> places_;
    PlainVector<std::uint32_t> entries_;  // by place
};

}  // namespace cbp::space
