// The loops that run over whole columns, compiled once for each SIMD target.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/maths.hpp"
#include "program/operations.hpp"
#include "program/value.hpp"

namespace cbp::vm {

using program::Id;
using program::Word;
using MaskWord = std::uint64_t;

// A word for each lane, or one for all.
struct Stream {
    const Word* data = nullptr;
    bool uniform = false;
};
using Streams = std::array<Stream, 3>;

// Where rows stood when they last found nobody near, and the odometer reading up to which that holds.
struct Clearances {
    std::array<Word*, 3> anchor;
    Word* limit;
};

// The places of fewer than 64 entities.
struct Strays {
    std::array<double, 64> x{}, y{}, z{};
    std::size_t count = 0;
};

// Words are read and written in groups of 8 lanes, small values in groups of 64. A null mask means every lane.
struct Kernels {
    // True if some result, perhaps of a lane that is not active, is not finite. Null where there is no vector form.
    using Arithmetic = bool (*)(Word* out, const MaskWord* mask, const Streams& in, Id lanes);
    using Comparison = void (*)(MaskWord* out, const Streams& in, Id lanes);

    std::array<Arithmetic, program::arithmetic_count> arithmetic{};
    std::array<Comparison, program::comparison_count> comparisons{};
    Comparison same;
    Arithmetic move;
    void (*select)(Word* out, const MaskWord* condition, const Streams& in, Id lanes);
    void (*draw)(Word* out, Word* streams, const MaskWord* mask, Id lanes);
    void (*chance)(MaskWord* out, Word* streams, Stream probability, const MaskWord* mask, Id lanes);
    void (*in_range)(MaskWord* out, const std::uint16_t* values, std::uint16_t low, std::uint16_t high, Id lanes);
    void (*set_small)(std::uint16_t* out, const MaskWord* mask, std::uint16_t value, Id lanes);

    // taken = condition & active, which may be removed from `active`. Gives the number of bits taken.
    Id (*take)(MaskWord* taken, const MaskWord* condition, MaskWord* active, Id words, bool removes);
    void (*toggle)(MaskWord* into, const MaskWord* more, Id words);
    // Lists the `count` bits that are set. It may write 8 more.
    void (*list_lanes)(Id* out, const MaskWord* mask, Id words, Id count);

    // Marks the lanes that have used up their clearance, by moving or because `spent` has grown.
    void (*unsure)(MaskWord* out, const Clearances& clearances, const Streams& position, Stream radius, double spent,
                   Id lanes);
    // Voids the clearances that reach a point where someone has appeared.
    void (*disturb)(const Clearances& clearances, std::span<const Vec3> points, double spent, Id lanes);
    // A bit for each that is within the radius.
    MaskWord (*near)(const Strays& strays, Vec3 centre, double radius_squared);
    // Copies `now` to `last`, and marks the lanes that moved more than a step. Gives the largest other move. Squared.
    double (*track)(MaskWord* jumped, const std::array<Word*, 3>& last, const Streams& now, double step, Id lanes);
};

struct Target {
    std::string_view name;
    Kernels kernels;
};

// Those that this CPU runs, the fastest first.
std::span<const Target> targets();

}  // namespace cbp::vm
