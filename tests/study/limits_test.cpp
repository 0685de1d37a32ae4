#include "study/limits.hpp"

#include <gmock/gmock.h>

#include "study/tuner/search.hpp"

namespace cbp::study {
namespace {

// No run gives its goal a value, so nothing but a limit can end it.
class EndlessSearch {
public:
    EndlessSearch() : search_(methods.front(), space_, {goal()}, 1) {}

    Search::State after_a_round_of(std::size_t candidates) {
        search_.tell(std::vector(candidates, Observation{space_.home(), 1, {Measurement{}}}));
        return search_.state();
    }

private:
    static Goal goal() {
        Goal goal;
        goal.blank.low = 0;
        goal.blank.high = 1;
        return goal;
    }

    Space space_{{Knob{.name = "p", .high = 1, .initial = {.number = 0}}}};
    Search search_;
};

TEST(Limit, tuner_candidates) {
    EndlessSearch search;
    EXPECT_EQ(search.after_a_round_of(limits::tuner_candidates - 1), Search::State::searching);
    EXPECT_EQ(search.after_a_round_of(1), Search::State::spent);
}

TEST(Limit, tuner_rounds) {
    EndlessSearch search;
    for (std::size_t round = 1; round < limits::tuner_rounds; ++round)
        ASSERT_EQ(search.after_a_round_of(1), Search::State::searching) << round;
    EXPECT_EQ(search.after_a_round_of(1), Search::State::spent);
}

}  // namespace
}  // namespace cbp::study
