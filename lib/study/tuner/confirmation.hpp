// How long an answer is run on fresh seeds.
#pragma once

#include "study/tuner/search.hpp"

namespace cbp::study {

struct Confirmation {
    const Search& search;  // whose best is the answer
    std::uint64_t budget = 0;
    bool is_last = false;  // no other answer will be tried

    // The runs to add to those that gave `answer`; 0 once every goal is surely met, or one has failed. Unless this is
    // the last, an answer that looks like a miss, or too near an end of its target, is dropped early.
    std::uint64_t runs_to_add(const PointResult& answer) const;

private:
    bool is_open(const PointResult& answer) const;
};

}  // namespace cbp::study
