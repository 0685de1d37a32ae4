// Reading the index of points, and ordering what is found.
#include <algorithm>

#define HWY_TARGET_INCLUDE "vm/kernels/scans.cpp"
#include "vm/kernels/each_target.hpp"

HWY_BEFORE_NAMESPACE();
namespace cbp::vm::HWY_NAMESPACE {
namespace {

constexpr hn::CappedTag<float, space::PointIndex::padding> df;
constexpr hn::RebindToUnsigned<decltype(df)> dp;
constexpr Id float_width = hn::MaxLanes(df);

#if HWY_TARGET == HWY_AVX2
// The numbers of each byte's set bits. Highway has such a table too, but GCC copies that to the stack at every use.
constexpr auto set_bits = [] {
    std::array<std::array<std::uint8_t, 8>, 256> table{};
    for (std::size_t byte = 0; byte < table.size(); ++byte) {
        for (std::size_t bits = byte, at = 0; bits != 0; bits &= bits - 1)
            table[byte][at++] = static_cast<std::uint8_t>(std::countr_zero(bits));
    }
    return table;
}();
#endif

HWY_INLINE auto compress(hn::Vec<decltype(dp)> places, hn::Mask<decltype(df)> kept) {
#if HWY_TARGET == HWY_AVX2
    const auto order = hn::LoadU(hn::Rebind<std::uint8_t, decltype(dp)>(), set_bits[bits_from(df, kept)].data());
    return hn::TableLookupLanes(places, hn::IndicesFromVec(dp, hn::PromoteTo(dp, order)));
#else
    return hn::Compress(places, hn::RebindMask(dp, kept));
#endif
}

// `apart` gives how far some coordinates are from what is searched around, on an axis. Gives the end of the list.
template <class Apart>
HWY_INLINE Id* scan_around(Id* HWY_RESTRICT places, const space::PointIndex& index, const Vec3& low, const Vec3& high,
                           double reach, float bound, Apart apart) {
    const std::array columns{index.column(0), index.column(1), index.column(2)};
    const Id* const indexed = index.places();
    index.for_each_stretch(low, high, reach, [&](std::size_t at, std::size_t end) {
        // Most stretches fit one vector, so even an empty one is read, and there is no branch to guess.
        do {
            const auto square = [&](std::size_t axis) {
                const auto distance = apart(hn::LoadU(df, columns[axis] + at), axis);
                return hn::Mul(distance, distance);
            };
            const auto near = hn::And(hn::Le(hn::Add(hn::Add(square(0), square(1)), square(2)), hn::Set(df, bound)),
                                      hn::FirstN(df, std::min<std::size_t>(end - at, float_width)));
            hn::StoreU(compress(hn::LoadU(dp, indexed + at), near), dp, places);
            places += hn::CountTrue(df, near);
        } while ((at += float_width) < end);
    });
    return places;
}

HWY_FLATTEN std::size_t scan(Id* places, const space::PointIndex& index, std::span<Asker> askers, double slack,
                             Id enough) {
    std::size_t served = 0;
    for (Id* end = places; served < askers.size() && end < places + enough; ++served) {
        Asker& asker = askers[served];
        const space::PointIndex::Floats centre = index.floats_of(asker.centre);
        const double reach = asker.reach + slack;
        end = scan_around(
            end, index, asker.centre, asker.centre, reach, space::PointIndex::bound(centre, reach),
            [&](auto coordinates, std::size_t axis) { return hn::Sub(coordinates, hn::Set(df, centre[axis])); });
        asker.end = static_cast<Id>(end - places);
    }
    return served;
}

HWY_FLATTEN Id scan_box(Id* places, const space::PointIndex& index, Vec3 low, Vec3 high, double reach) {
    const space::PointIndex::Floats least = index.floats_of(low);
    const space::PointIndex::Floats most = index.floats_of(high);
    space::PointIndex::Floats largest{};
    for (std::size_t axis = 0; axis < 3; ++axis) largest[axis] = std::max(-least[axis], most[axis]);
    const auto apart = [&](auto coordinates, std::size_t axis) {
        return hn::Sub(coordinates, hn::Min(hn::Max(coordinates, hn::Set(df, least[axis])), hn::Set(df, most[axis])));
    };
    return static_cast<Id>(
        scan_around(places, index, low, high, reach, space::PointIndex::bound(largest, reach), apart) - places);
}

HWY_FLATTEN void measure(double* HWY_RESTRICT distances, std::uint8_t* HWY_RESTRICT within,
                         std::span<const Asker> askers, const Word* selves, const Roll& roll) {
    const Roll all = roll;
    for (const Asker& asker : askers) {
        const Vector x = hn::Set(d, asker.centre.x);
        const Vector y = hn::Set(d, asker.centre.y);
        const Vector z = hn::Set(d, asker.centre.z);
        const Vector bound = hn::Set(d, asker.reach * asker.reach);
        const auto self = hn::Set(du, *selves++);
        for (std::size_t first = 0; first < all.count; first += 8) {
            std::uint64_t bits = 0;
            for (std::size_t at = first; at < first + 8; at += width, distances += width) {
                const Vector squared =
                    squares(hn::Sub(load(all.positions[0] + at), x), hn::Sub(load(all.positions[1] + at), y),
                            hn::Sub(load(all.positions[2] + at), z));
                hn::StoreU(squared, d, distances);
                const auto is_self = hn::RebindMask(d, hn::Eq(hn::LoadU(du, all.entities + at), self));
                bits |= bits_from(d, hn::AndNot(is_self, hn::Le(squared, bound))) << (at - first);
            }
            *within++ = static_cast<std::uint8_t>(bits);
        }
    }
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
        if (count <= Kernels::quickly_sorted) return sort_by_counting<Kernels::quickly_sorted>(numbers, count);
    }
    std::sort(numbers, numbers + count);
}

}  // namespace

void add_scans(Kernels& kernels) {
    kernels.scan = scan;
    kernels.measure = measure;
    kernels.scan_box = scan_box;
    kernels.sort = sort;
}

}  // namespace cbp::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
