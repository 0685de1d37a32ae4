#include "study/tuner/minimiser.hpp"

#include <algorithm>

namespace cbp::study {
namespace {

constexpr std::size_t scattered = 100;
constexpr std::size_t climbs = 4;
constexpr std::size_t steps_of_one_knob = 30;
constexpr std::size_t most_single_moves = 3;
constexpr double indifference = 0.3;  // a loss that is worth it to leave a param as it was

}  // namespace

// `holds` says whether a knob stays at the coordinate that it has.
Minimiser::Place Minimiser::climb(Place parent, double radius, std::size_t steps,
                                  const std::function<bool(std::size_t, double)>& holds) {
    for (std::size_t step = 0; step < steps; ++step) {
        Position moved = space_.near(parent.position, radius, dice_);
        for (std::size_t knob = 0; knob < space_.size(); ++knob) {
            if (holds(knob, parent.position[knob])) moved[knob] = parent.position[knob];
        }
        Place child = moved == parent.position ? parent : at(moved);
        radius = std::clamp(radius * (child.loss < parent.loss ? 1.5 : 0.92), 2e-4, 0.4);
        if (child.loss < parent.loss) parent = std::move(child);
    }
    return parent;
}

Position Minimiser::roam(const Position& hint, const std::vector<Position>& tried) {
    const Position& home = space_.home();
    std::vector<Place> starts{at(hint), at(home)};
    for (const Position& position : tried) starts.push_back(at(position));
    for (const Position& position : space_.spread(scattered, dice_)) starts.push_back(at(position));
    std::ranges::sort(starts.begin() + 2, starts.end());
    starts.resize(climbs);

    const std::size_t steps = 60 + 30 * space_.size();
    for (Place& start : starts) start = climb(start, 0.1, steps, [](std::size_t, double) { return false; });
    Place winner = std::ranges::min(starts);

    // A param that gains next to nothing by moving stays as the designer had it, and the others make up for it.
    const double least = winner.loss;
    for (std::size_t knob = 0; knob < space_.size(); ++knob) {
        Position restored = winner.position;
        restored[knob] = home[knob];
        if (Place child = at(restored); child.loss < least + indifference) winner = std::move(child);
    }
    return climb(winner, 0.01, steps, [&](std::size_t knob, double now) { return now == home[knob]; }).position;
}

Minimiser::Place Minimiser::best_single_move(const Place& from) {
    Place best = from;
    for (std::size_t knob = 0; knob < space_.size(); ++knob) {
        Place moved = climb(from, 0.03, steps_of_one_knob, [&](std::size_t other, double) { return other != knob; });
        const bool leaves_home = from.position[knob] == space_.home()[knob];
        if (moved.loss + (leaves_home ? indifference / 3 : 0) < from.loss) best = std::min(best, moved);
    }
    return best;
}

Position Minimiser::adjust(const Position& found, const std::vector<Position>& anchors) {
    Place best = at(found);
    for (const Position& anchor : anchors) {
        Place place = at(anchor);
        for (std::size_t move = 0; move < most_single_moves; ++move) {
            Place moved = best_single_move(place);
            if (moved == place) break;
            place = std::move(moved);
        }
        best = std::min(best, place);
    }
    return best.position;
}

}  // namespace cbp::study
