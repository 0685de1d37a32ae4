#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

#include "base/random.hpp"

namespace cbp::testing {

// SplitMix64. Draw at most once among one call's arguments or one operator's operands: compilers differ in the
// order in which they evaluate those. Braced lists and chained calls are safe.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : state_{seed} {}

    int between(int low, int high) { return low + static_cast<int>(next() % (high - low + 1)); }
    bool percent(int chance) { return between(1, 100) <= chance; }

    template <class T>
    T one_of(std::initializer_list<T> items) {
        return items.begin()[next() % items.size()];
    }

    template <class T>
    const T& one_of(const std::vector<T>& items) {
        return items[next() % items.size()];
    }

private:
    std::uint64_t next() { return random::mix(state_ += random::increment); }

    std::uint64_t state_;
};

}  // namespace cbp::testing
