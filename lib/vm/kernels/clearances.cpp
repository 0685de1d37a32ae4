// Following moves, and telling which searches would find nobody.
#include <limits>

#define HWY_TARGET_INCLUDE "vm/kernels/clearances.cpp"
#include "vm/kernels/each_target.hpp"

HWY_BEFORE_NAMESPACE();
namespace cbp::vm::HWY_NAMESPACE {
namespace {

// On level ground, heights are all 0, and need not be read.
bool is_level(const Streams& position) { return position[1].uniform && *position[1].data == 0; }

template <bool level>
HWY_INLINE Vector squares_of(Vector x, Vector y, Vector z) {
    return level ? hn::Add(hn::Mul(x, x), hn::Mul(z, z)) : squares(x, y, z);
}

template <bool level>
HWY_INLINE void mark_unsure(MaskWord* out, const Clearances known, const Streams& position, Stream radius, double spent,
                            Id lanes) {
    alignas(64) Spare spare;
    alignas(64) Spare spare_radius;
    Readers<3> at(position, spare.data());
    Reader reach(radius, spare_radius.data());
    for (std::size_t group = 0; group < groups_of(lanes); ++group, at.advance(), reach.advance()) {
        std::uint64_t sure = 0;
        for (std::size_t lane = 0; lane < 8; lane += width) {
            const std::size_t row = group * 8 + lane;
            const Vector room = hn::Sub(hn::Sub(load(known.limit + row), hn::Set(d, spent)), hn::Abs(reach[lane]));
            const Vector moved = squares_of<level>(hn::Sub(at.a[lane], load(known.anchor[0] + row)),
                                                   hn::Sub(at.b[lane], load(known.anchor[1] + row)),
                                                   hn::Sub(at.c[lane], load(known.anchor[2] + row)));
            sure |= bits_from(d, hn::Lt(moved, hn::Mul(room, hn::Abs(room)))) << lane;
        }
        bytes(out)[group] = static_cast<std::uint8_t>(~sure);
    }
}

void unsure(MaskWord* out, const Clearances& known, const Streams& position, Stream radius, double spent, Id lanes) {
    if (is_level(position)) return mark_unsure<true>(out, known, position, radius, spent, lanes);
    mark_unsure<false>(out, known, position, radius, spent, lanes);
}

// Most rows are ruled out on the ground plan alone.
void disturb(const Clearances& clearances, std::span<const Vec3> points, double spent, Id lanes) {
    const Clearances known = clearances;
    for (std::size_t row = 0; row < lanes; row += width) {
        const Vector limit = load(known.limit + row);
        const Vector room = hn::Sub(limit, hn::Set(d, spent));
        if (hn::AllFalse(d, hn::Gt(room, hn::Zero(d)))) continue;
        const Vector x = load(known.anchor[0] + row);
        const Vector z = load(known.anchor[2] + row);
        Vector nearest = hn::Set(d, std::numeric_limits<double>::infinity());
        for (const Vec3& point : points) {
            nearest =
                hn::Min(nearest, squares_of<true>(hn::Sub(hn::Set(d, point.x), x), x, hn::Sub(hn::Set(d, point.z), z)));
        }
        const auto reached = hn::Le(nearest, hn::Mul(room, hn::Abs(room)));
        if (hn::AllFalse(d, reached)) continue;
        const Vector y = load(known.anchor[1] + row);
        for (const Vec3& point : points) {
            const Vector apart = squares(hn::Sub(hn::Set(d, point.x), x), hn::Sub(hn::Set(d, point.y), y),
                                         hn::Sub(hn::Set(d, point.z), z));
            store(hn::IfThenZeroElse(hn::Le(apart, hn::Mul(room, hn::Abs(room))), load(known.limit + row)),
                  known.limit + row);
        }
    }
}

template <bool level>
HWY_INLINE double track_moves(MaskWord* jumped, const std::array<Word*, 3>& columns, const Streams& position,
                              double step, Id lanes) {
    alignas(64) Spare spare;
    Readers<3> now(position, spare.data());
    const std::array<Word*, 3> last = columns;
    Vector largest = hn::Zero(d);
    for (std::size_t group = 0; group < groups_of(lanes); ++group, now.advance()) {
        std::uint64_t bits = 0;
        for (std::size_t lane = 0; lane < 8; lane += width) {
            const std::size_t row = group * 8 + lane;
            const Vector x = now.a[lane];
            const Vector y = now.b[lane];
            const Vector z = now.c[lane];
            const Vector moved = squares_of<level>(hn::Sub(x, load(last[0] + row)), hn::Sub(y, load(last[1] + row)),
                                                   hn::Sub(z, load(last[2] + row)));
            const auto far = hn::Gt(moved, hn::Set(d, step));
            largest = hn::Max(largest, hn::IfThenZeroElse(far, moved));
            bits |= bits_from(d, far) << lane;
            store(x, last[0] + row);
            if (!level) store(y, last[1] + row);
            store(z, last[2] + row);
        }
        bytes(jumped)[group] = static_cast<std::uint8_t>(bits);
    }
    return hn::GetLane(hn::MaxOfLanes(d, largest));
}

double track(MaskWord* jumped, const std::array<Word*, 3>& last, const Streams& position, double step, Id lanes) {
    return is_level(position) ? track_moves<true>(jumped, last, position, step, lanes)
                              : track_moves<false>(jumped, last, position, step, lanes);
}

}  // namespace

void add_clearances(Kernels& kernels) {
    kernels.unsure = unsure;
    kernels.disturb = disturb;
    kernels.track = track;
}

}  // namespace cbp::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
