// Brings two traces back into step after lines were inserted or removed within a tick.
#pragma once

#include <cstdint>
#include <vector>

#include "trace/diff/hash.hpp"
#include "trace/diff/result.hpp"
#include "trace/event.hpp"

namespace cbp::trace::diff {

// Events are paired by entity, so a wrong guess here costs only time: traces in step are compared much faster.
class Pacer {
public:
    // Which sides should move on, when their next events differ and have the same tick. A side whose event the other
    // has already passed is behind, and moves alone.
    Sides<bool> choose(const Event& left, const Event& right) {
        if (passed_.empty()) passed_.resize(remembered);
        const Sides<std::uint64_t> hashes{hash_of(left.line, left.tick), hash_of(right.line, right.tick)};
        for (const Side side : both_sides) {
            std::uint64_t& passed = passed_[hashes[side] % remembered][opposite(side)];
            if (passed != hashes[side]) continue;
            passed = 0;
            return {side == Side::left, side == Side::right};
        }
        for (const Side side : both_sides) passed_[hashes[side] % remembered][side] = hashes[side];
        return {true, true};
    }

private:
    static constexpr std::size_t remembered = 4096;

    std::vector<Sides<std::uint64_t>> passed_;
};

}  // namespace cbp::trace::diff
