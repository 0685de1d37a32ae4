// Which params matter: each is moved a little, with the others at the answer, and the goals are measured again.
#pragma once

#include "study/tuner/search.hpp"

namespace cbp::study {

struct Probe {
    std::size_t knob = 0;
    Position from, to;
};

// A fifth of each range about the answer, and from the answer's choice to each other one.
std::vector<Probe> probes_about(const Space& space, const Position& answer);

// `observations` are of each probe's `from` and `to` in turn, under the same seeds.
std::vector<Influence> influences_of(const Space& space, const Search& search, const std::vector<Probe>& probes,
                                     const std::vector<Observation>& observations);

}  // namespace cbp::study
