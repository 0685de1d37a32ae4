// Distances, for selectors.
#include <algorithm>
#include <limits>

#define HWY_TARGET_INCLUDE "vm/kernels/searches.cpp"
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

constexpr hn::CappedTag<float, space::PointIndex::padding> df;
constexpr hn::RebindToUnsigned<decltype(df)> dp;
constexpr Id float_width = hn::MaxLanes(df);

HWY_FLATTEN std::size_t scan(Id* HWY_RESTRICT places, const space::PointIndex& index, std::span<Asker> askers,
                             double slack, Id enough) {
    const std::array columns{index.column(0), index.column(1), index.column(2)};
    const Id* const indexed = index.places();
    std::size_t served = 0;
    for (std::size_t count = 0; served < askers.size() && count < enough; ++served) {
        Asker& asker = askers[served];
        const space::PointIndex::Floats centre = index.floats_of(asker.centre);
        const auto bound = hn::Set(df, space::PointIndex::bound(centre, asker.reach + slack));
        index.for_each_stretch(asker.centre, asker.reach + slack, [&](std::size_t at, std::size_t end) {
            // Most stretches fit one vector, so even an empty one is read, and there is no branch to guess.
            do {
                const auto square = [&](std::size_t axis) {
                    const auto apart = hn::Sub(hn::LoadU(df, columns[axis] + at), hn::Set(df, centre[axis]));
                    return hn::Mul(apart, apart);
                };
                const auto near = hn::And(hn::Le(hn::Add(hn::Add(square(0), square(1)), square(2)), bound),
                                          hn::FirstN(df, std::min<std::size_t>(end - at, float_width)));
                hn::StoreU(hn::Compress(hn::LoadU(dp, indexed + at), hn::RebindMask(dp, near)), dp, places + count);
                count += hn::CountTrue(df, near);
            } while ((at += float_width) < end);
        });
        asker.end = static_cast<Id>(count);
    }
    return served;
}

// A number's place is how many are less. Counting that takes no branch, and so beats any sort on short lists.
template <std::size_t size>
HWY_INLINE void sort_by_counting(Id* numbers, Id count) {
    constexpr hn::RebindToSigned<decltype(dp)> di;
    constexpr std::size_t vectors = size / float_width;
    alignas(64) std::array<std::int32_t, size> copy;
    alignas(64) std::array<std::int32_t, size> ranks;
    hn::Vec<decltype(di)> values[vectors];
    hn::Vec<decltype(di)> lesser[vectors];
    for (std::size_t part = 0; part < vectors; ++part) {
        values[part] = hn::BitCast(di, hn::LoadU(dp, numbers + part * float_width));
        hn::Store(values[part], di, &copy[part * float_width]);
        lesser[part] = hn::Zero(di);
    }
    for (std::size_t other = 0; other < count; ++other) {
        for (std::size_t part = 0; part < vectors; ++part) {
            const auto is_less = hn::Lt(hn::Set(di, copy[other]), values[part]);
            lesser[part] = hn::IfThenElse(is_less, hn::Add(lesser[part], hn::Set(di, 1)), lesser[part]);
        }
    }
    for (std::size_t part = 0; part < vectors; ++part) hn::Store(lesser[part], di, &ranks[part * float_width]);
    for (std::size_t at = 0; at < count; ++at) numbers[ranks[at]] = static_cast<Id>(copy[at]);
}

void sort(Id* numbers, Id count) {
    if constexpr (float_width >= 4) {
        if (count <= 16) return sort_by_counting<16>(numbers, count);
        if (count <= 32) return sort_by_counting<32>(numbers, count);
        if (count <= 48) return sort_by_counting<48>(numbers, count);
        if (count <= 64) return sort_by_counting<64>(numbers, count);
        if (count <= 80) return sort_by_counting<80>(numbers, count);
        if (count <= 96) return sort_by_counting<96>(numbers, count);
    }
    std::sort(numbers, numbers + count);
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

void add_searches(Kernels& kernels) {
    kernels.unsure = unsure;
    kernels.disturb = disturb;
    kernels.scan = scan;
    kernels.sort = sort;
    kernels.track = track;
}

}  // namespace cbp::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
