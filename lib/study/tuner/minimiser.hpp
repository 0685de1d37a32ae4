// Finds where in the space a loss is least. The loss comes from the models, so this makes no runs.
#pragma once

#include <functional>

#include "study/tuner/space.hpp"

namespace cbp::study {

// An evolution strategy with one child, from each of the best few places in sight.
class Minimiser {
public:
    // The space and the dice must outlive it.
    Minimiser(const Space& space, Dice& dice, std::function<double(const Position&)> loss)
        : space_(space), dice_(dice), loss_(std::move(loss)) {}

    // Moves all knobs at once, from `hint`, the defaults, and the best of `tried` and of some scattered places.
    Position roam(const Position& hint, const std::vector<Position>& tried);
    // Betters `found`, if it can, by moving few knobs from one of `anchors`. Where a goal jumps as a knob moves, only
    // the values of that knob that have been tried are known to be safe, and roaming never lands on them.
    Position adjust(const Position& found, const std::vector<Position>& anchors);

private:
    struct Place {
        double loss = 0;
        Position position;

        auto operator<=>(const Place&) const = default;
    };

    Place at(const Position& position) const { return {loss_(position), position}; }
    Place climb(Place parent, double radius, std::size_t steps, const std::function<bool(std::size_t, double)>& holds);
    Place best_single_move(const Place& from);

    const Space& space_;
    Dice& dice_;
    std::function<double(const Position&)> loss_;
};

}  // namespace cbp::study
