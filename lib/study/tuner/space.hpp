// The params that the tuner may turn, and the coordinates in which it sees them.
#pragma once

#include "study/subject.hpp"

namespace cbp::study {

// For each knob: a place from 0 to 1 in its range or among its numbers, or else the number of its choice.
using Position = std::vector<double>;

// The tuner's own random numbers.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : state_(seed) {}

    double uniform();
    double bell();  // about normal, with a deviation of 1
    std::size_t below(std::size_t end) { return static_cast<std::size_t>(uniform() * static_cast<double>(end)); }

private:
    std::uint64_t state_;
};

struct Knob {
    std::string name;
    double low = 0;
    double high = 0;
    double step = 0;   // 0: any value
    Settings choices;  // in place of a range; if they are numbers, in order
    Setting initial;

    bool is_ordered() const { return choices.empty() || choices.front().number; }
    double home() const;  // the default's coordinate, or the nearest to it
    // The coordinate of the nearest value that it can take.
    double snap(double coordinate) const;
    // The least change of coordinate that changes the value.
    double grain() const;
    double anywhere(double uniform) const;
    Setting setting(double coordinate) const;

private:
    bool is_logarithmic() const;
    double value_at(double coordinate) const;
    double coordinate_of(double value) const;
};

class Space {
public:
    explicit Space(std::vector<Knob> knobs);

    const std::vector<Knob>& knobs() const { return knobs_; }
    std::size_t size() const { return knobs_.size(); }
    const Position& home() const { return home_; }

    Settings settings(const Position& position) const;
    // Numbers in which distance means something: a choice without order has one for each of its values.
    std::vector<double> features(const Position& position) const;
    double squared_distance(const Position& one, const Position& other) const;

    // A Latin hypercube: each knob's range is covered evenly.
    std::vector<Position> spread(std::size_t count, Dice& dice) const;
    // With each knob that is all but at an end of its range at that end.
    Position rounded_to_ends(Position position) const;
    Position near(Position position, double radius, Dice& dice) const;

private:
    std::vector<Knob> knobs_;
    Position home_;
};

// The params that have a range or choices, apart from those that `--set` fixes and populations. Throws BadScenario.
Space space_of(const Subject& subject);

}  // namespace cbp::study
