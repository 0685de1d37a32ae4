// The tuner's rules of thumb.
//
// A journal holds what runs gave, and only the method that began it can tell which candidates they were of. So a method
// never changes once it is released. A better one is put in front, and tests/stored keeps a journal of each.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace cbp::study {

struct Method {
    std::string_view name;  // a part of its journals' fingerprints

    // The models. Sizes are parts of a goal's tolerance.
    double expected_step = 0;     // by which a goal jumps as a param moves, as when a time gains a tick
    double least_room = 0;        // kept free at each end of a target, since confirming a near miss takes long
    double most_room = 0;         // for a target that is narrow for its noise
    double room_under_merit = 0;  // the least, where minimizing or maximizing presses the answer against an end
    bool pools_rates = false;     // few runs of a rare event are read in the light of their neighbours

    // The search.
    double confidence = 0;        // the chance at which an answer is worth confirming
    double sharpness = 0;         // the deviations that a round tries to fit between an answer and its target's end
    double finest_round = 0;      // a round adds at least one part in so many to what is known of its place
    bool paces_rounds = false;    // rounds grow with the search, but not for a place that is known well enough
    double cost_of_a_change = 0;  // of each param that leaves its default, while minimizing or maximizing
    std::size_t scouting_rounds = 0;
    std::size_t stalled_rounds = 0;   // with no better chance, after which a neighbourhood is left; 0: never
    std::size_t hopeless_rounds = 0;  // in a row, after which the goals are out of reach

    // The confirmation.
    double patience = 0;          // runs, after which it gives its verdict as it stands
    bool minds_budget = false;    // an answer is dropped if the budget is too small to confirm it
    double benefit_of_doubt = 0;  // the part of its interval's reach that an answer is granted before it is dropped
    std::size_t attempts = 0;
};

// A new study uses the first.
inline constexpr std::array methods{
    Method{
        .name = "tune/2",
        .expected_step = 0.1,
        .least_room = 0.25,
        .most_room = 0.6,
        .room_under_merit = 0.5,
        .pools_rates = true,
        .confidence = 0.69,
        .sharpness = 1.06,
        .finest_round = 6,
        .paces_rounds = true,
        .cost_of_a_change = 1,
        .scouting_rounds = 16,
        .stalled_rounds = 6,
        .hopeless_rounds = 10,
        .patience = 80'000,
        .minds_budget = true,
        .benefit_of_doubt = 0.25,
        .attempts = 20,
    },
    Method{
        .name = "tune",
        .least_room = 0.15,
        .most_room = 0.15,
        .room_under_merit = 0.15,
        .confidence = 0.72,
        .sharpness = 1.4,
        .finest_round = 3,
        .hopeless_rounds = 5,
        .patience = 20'000,
        .attempts = 8,
    },
};

}  // namespace cbp::study
