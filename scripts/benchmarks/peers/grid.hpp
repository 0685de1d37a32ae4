// A uniform grid over the ground plane, counting-sorted by cell. Border cells reach to infinity.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "vec.hpp"

// Ids compare in creation order.
template <class Id, int cell_size>
class Grid {
public:
    explicit Grid(double field)
        : side_{std::clamp(static_cast<int>(field / cell_size) + 1, 1, 1024)}, starts_(side_ * side_ + 1) {}

    void add(Id id, Vec position) { added_.push_back({position, id, line(position.z) * side_ + line(position.x)}); }

    // Replaces the contents by what was added since the last call.
    void rebuild() {
        std::ranges::fill(starts_, 0);
        for (const Point& point : added_) ++starts_[point.cell];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        sorted_.resize(added_.size());
        for (const Point& point : added_) sorted_[--starts_[point.cell]] = point;
        added_.clear();
    }

    // Calls `visit(id, position)` for everything in the cells that the circle touches.
    template <class Visit>
    void each_around(Vec from, double radius, Visit visit) const {
        const double reach = radius * (1 + 1e-9);  // rounding must not hide a cell
        const int left = line(from.x - reach), right = line(from.x + reach);
        for (int row = line(from.z - reach), last = line(from.z + reach); row <= last; ++row) {
            for (int i = starts_[row * side_ + left], end = starts_[row * side_ + right + 1]; i < end; ++i)
                visit(sorted_[i].id, sorted_[i].position);
        }
    }

    // `nobody` must compare above every real id.
    Id nearest(Vec from, double radius, Id nobody) const {
        Id best = nobody;
        double best_distance = radius * radius;
        each_around(from, radius, [&](Id id, const Vec& position) {
            const double distance = length_squared(position - from);
            if (distance < best_distance || (distance == best_distance && id < best)) {
                best = id;
                best_distance = distance;
            }
        });
        return best;
    }

private:
    struct Point {
        Vec position;
        Id id;
        int cell;
    };

    int line(double coordinate) const {
        return std::clamp(static_cast<int>(coordinate * (1.0 / cell_size)), 0, side_ - 1);
    }

    int side_;
    std::vector<int> starts_;
    std::vector<Point> added_, sorted_;
};
