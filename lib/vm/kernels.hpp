// The inner loops, compiled once for each SIMD target.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/maths.hpp"
#include "program/operations.hpp"
#include "space/point_index.hpp"
#include "vm/lanes.hpp"

namespace cbp::vm {

// A word for each lane, or one for all.
struct Stream {
    const Word* data = nullptr;
    bool uniform = false;
};
using Streams = std::array<Stream, 3>;

// An instruction's operands, for a kernel that goes lane by lane.
struct Operands {
    Lanes out, a, b, c;
    std::uint16_t* narrow = nullptr;  // the narrow copy of `out`, if it has one

    [[gnu::always_inline]] void put(std::size_t lane, Word result) const {
        const Id row = out.index[lane];
        out.data[row] = result;
        if (narrow != nullptr) narrow[row] = program::narrow(program::to_number(result));
    }
};

// Some lanes' change to a column: `step` is added, and `op` says whether `bound` is an upper or a lower one, or none.
struct Drift {
    const MaskWord* lanes = nullptr;
    program::Op op = program::Op::add;
    double step = 0;
    double bound = 0;

    double moved(double value) const {
        return program::calculate(op, value, op == program::Op::subtract_down_to ? -step : step, bound);
    }
};

// Where rows stood when they last found nobody near, and the odometer reading up to which that holds.
struct Clearances {
    std::array<Word*, 3> anchor;
    Word* limit;
};

// A lane that wants to know who is near it.
struct Asker {
    Vec3 centre;
    double reach = 0;
    Id lane = 0;
    Id end = 0;  // of its candidates, in whichever list they were last put
};

// An entity that can be found, and its place in the columns of positions.
struct Member {
    Word entity = 0;
    std::size_t slot = 0;
};
using Positions = std::array<const Word*, 3>;

// Entities and their positions, in columns that are padded to 8 with positions that are not numbers.
struct Roll {
    const Word* entities = nullptr;
    Positions positions;
    Id count = 0;
};

// Up to eight askers that stand close together, one in each lane of a vector.
struct alignas(64) Huddle {
    static constexpr std::size_t most = 8;

    std::array<std::array<double, most>, 3> centres;
    std::array<Word, most> entities;
    std::array<double, most> counts;  // of those within reach
    Id first = 0;                     // of its candidates
    Id end = 0;
};
using HuddleSums = std::array<std::array<double, Huddle::most>, 3>;

// Most take whole columns, whose words they read and write in groups of 8 lanes, and small values in groups of 64.
// The others go `by_lane`, and touch only the active ones.
struct Kernels {
    // Both are true if some result is not finite; `whole` perhaps also for a lane that is not active.
    struct Arithmetic {
        // It may write to the lanes that are not active, unless it `spares` them.
        bool (*whole)(Word* out, const MaskWord* active, bool spares, const Streams& in,
                      Id lanes);  // null without a vector form
        bool (*by_lane)(const Operands& operands, const MaskWord* active, Id words);
    };
    struct Comparison {
        void (*whole)(MaskWord* out, const Streams& in, Id lanes);
        void (*by_lane)(MaskWord* out, Lanes a, Lanes b, const MaskWord* active, Id words);
    };

    std::array<Arithmetic, program::arithmetic_count> arithmetic;
    std::array<Comparison, program::comparison_count + 1> comparisons;  // the last is `same`
    Arithmetic move;
    void (*select)(Word* out, const MaskWord* condition, const Streams& in, Id lanes);
    // One after the other. It marks the lanes that then are at least at the level.
    void (*drift)(Word* values, const std::array<Drift, 2>& drifts, MaskWord* reached, double level, Id lanes);

    const Arithmetic& arithmetic_of(program::Op op) const { return arithmetic[static_cast<std::size_t>(op)]; }
    const Comparison& comparison_of(program::Op op) const {
        return comparisons[static_cast<std::size_t>(op) - program::arithmetic_count];
    }

    // These two are null on targets where going by lane is as quick.
    void (*draw)(Word* out, Word* streams, const MaskWord* mask, Id lanes);
    void (*chance)(MaskWord* out, Word* streams, Stream probability, const MaskWord* mask, Id lanes);
    void (*draw_by_lane)(Word* out, Lanes streams, const MaskWord* active, Id lanes);

    // The range may wrap around.
    void (*in_range)(MaskWord* out, const std::uint16_t* values, std::uint16_t low, std::uint16_t high, Id lanes);
    // A mask for each range, one after another. Their ends are below 256.
    void (*in_ranges)(MaskWord* out, const std::uint16_t* values, std::span<const program::Guard> ranges, Id lanes);
    // False if some bound is program::most_narrow, which may stand for any larger number.
    bool (*at_most)(MaskWord* out, const std::uint16_t* values, const std::uint16_t* bounds, Id lanes);
    void (*set_small)(std::uint16_t* out, const MaskWord* mask, std::uint16_t value, Id lanes);
    void (*count_up)(std::uint16_t* narrow_values, const MaskWord* mask, Id lanes);
    void (*narrow)(std::uint16_t* out, const Word* numbers, Id lanes);
    void (*widen)(Word* out, const std::uint16_t* values, Id lanes);
    // Of 16-bit timers that are set now. True if some wait is too long to be a number, perhaps of a lane that is not
    // active.
    bool (*deadlines)(std::uint16_t* out, Stream seconds, double rate, std::uint16_t now, Id lanes);

    // taken = condition & active, which may be removed from `active`. Gives the number of bits taken.
    Id (*take)(MaskWord* taken, const MaskWord* condition, MaskWord* active, Id words, bool removes);
    Id (*count)(const MaskWord* mask, Id words);
    void (*toggle)(MaskWord* into, const MaskWord* more, Id words);
    // The bits of `mask` at these places, in order.
    void (*pick_bits)(MaskWord* out, const MaskWord* mask, const Id* places, Id count);
    // Lists the `count` bits that are set. It may write 8 more.
    void (*list_lanes)(Id* out, const MaskWord* mask, Id words, Id count);

    // Marks the lanes that have used up their clearance, by moving or because `spent` has grown.
    void (*unsure)(MaskWord* out, const Clearances& clearances, const Streams& position, Stream radius, double spent,
                   Id lanes);
    // Voids the clearances that reach a point where someone has appeared.
    void (*disturb)(const Clearances& clearances, std::span<const Vec3> points, double spent, Id lanes);
    // Lists the places of the points that may be within an asker's reach plus `slack`, for one asker after another
    // until there are `enough`, and sets their ends. Gives how many it served. It may write padding past the last.
    std::size_t (*scan)(Id* places, const space::PointIndex& index, std::span<Asker> askers, double slack, Id enough);
    // For one asker after another, gives the squared distance of each place of the padded roll, and a bit for each that
    // is within reach and not the asker's own entity.
    void (*measure)(double* distances, std::uint8_t* within, std::span<const Asker> askers, const Word* selves,
                    const Roll& all);
    // Like `scan`, for all that may be within reach of a box. Gives how many.
    Id (*scan_box)(Id* places, const space::PointIndex& index, Vec3 low, Vec3 high, double reach);
    // Lists the members at these places that are within reach of some of the huddle, with a bit for each of those, and
    // sets the huddle's counts. Gives how many.
    Id (*sift_huddle)(Member* out, std::uint8_t* seen_by, Huddle& huddle, std::span<const Id> places,
                      const Member* members, const Positions& positions, double reach);
    // Adds each candidate's row of the columns to the sums of those who see it, which start at 0 unless it `goes_on`.
    void (*sum_huddle)(HuddleSums& sums, bool goes_on, std::span<const Member> candidates, const std::uint8_t* seen_by,
                       std::span<const Stream> columns);
    // Gives the squared distances of each candidate from the whole huddle, and a bit for each of those that is within
    // the radius and `wanted`.
    void (*measure_huddle)(double* distances, std::uint8_t* within, const Huddle& huddle,
                           std::span<const Member> candidates, const std::uint8_t* wanted, const Positions& positions,
                           double radius);
    // Of distinct numbers. It may read space::PointIndex::padding past them.
    void (*sort)(Id* numbers, Id count);
    static constexpr Id quickly_sorted = 64;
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
