// Columns of 16-bit values: states, and the narrow copies of numbers.
#include <utility>

#define HWY_TARGET_INCLUDE "vm/kernels/smalls.cpp"
#include "vm/kernels/each_target.hpp"

HWY_BEFORE_NAMESPACE();
namespace cbp::vm::HWY_NAMESPACE {
namespace {

constexpr hn::CappedTag<std::uint16_t, 32> ds;
constexpr std::size_t small_width = hn::MaxLanes(ds);

template <class Test>
HWY_INLINE void test_smalls(MaskWord* out, Id lanes, Test test) {
    const std::size_t words = mask_words(lanes);
#pragma GCC unroll 4
    for (std::size_t word = 0; word < words; ++word) {
        MaskWord bits = 0;
        for (std::size_t lane = 0; lane < 64; lane += small_width)
            bits |= bits_from(ds, test(word * 64 + lane)) << lane;
        out[word] = bits;
    }
}

void in_range(MaskWord* out, const std::uint16_t* values, std::uint16_t low, std::uint16_t high, Id lanes) {
    const auto first = hn::Set(ds, low);
    const auto size = hn::Set(ds, static_cast<std::uint16_t>(high - low));
    if (high == low + 1)
        return test_smalls(out, lanes, [=](std::size_t at) { return hn::Eq(hn::LoadU(ds, values + at), first); });
    test_smalls(out, lanes, [=](std::size_t at) { return hn::Lt(hn::Sub(hn::LoadU(ds, values + at), first), size); });
}

// Narrowed to bytes, twice as many fit a vector, and they are read once for all ranges.
void in_ranges(MaskWord* out, const std::uint16_t* values, std::span<const program::Guard> ranges, Id lanes) {
    const std::size_t words = mask_words(lanes);
#if HWY_TARGET == HWY_SCALAR
    for (const program::Guard range : ranges)
        in_range(std::exchange(out, out + words), values, range.low, range.high, lanes);
#else
    constexpr hn::Repartition<std::uint8_t, decltype(ds)> db;
    constexpr std::size_t byte_width = 2 * small_width;
    constexpr std::size_t stretch = 64;  // words
    alignas(64) std::array<std::uint8_t, stretch * 64> narrowed;
    for (std::size_t first = 0; first < words; first += stretch, values += narrowed.size()) {
        const std::size_t count = std::min(stretch, words - first);
        const auto bytes_at = [&](std::size_t at) {
            return hn::BitCast(db, hn::Min(hn::LoadU(ds, values + at), hn::Set(ds, 255)));
        };
        for (std::size_t at = 0; at < count * 64; at += byte_width)
            hn::Store(hn::ConcatEven(db, bytes_at(at + small_width), bytes_at(at)), db, &narrowed[at]);
        for (std::size_t range = 0; range < ranges.size(); ++range) {
            const auto low = hn::Set(db, static_cast<std::uint8_t>(ranges[range].low));
            const auto size = hn::Set(db, static_cast<std::uint8_t>(ranges[range].high - ranges[range].low));
            std::uint8_t* const mask = bytes(out + range * words + first);
#pragma GCC unroll 4
            for (std::size_t at = 0; at < count * 64; at += byte_width)
                hn::StoreMaskBits(db, hn::Lt(hn::Sub(hn::Load(db, &narrowed[at]), low), size), mask + at / 8);
        }
    }
#endif
}

bool at_most(MaskWord* out, const std::uint16_t* values, const std::uint16_t* bounds, Id lanes) {
    auto highest = hn::Zero(ds);
    test_smalls(out, lanes, [=, &highest](std::size_t at) {
        const auto bound = hn::LoadU(ds, bounds + at);
        highest = hn::Max(highest, bound);
        return hn::Not(hn::Gt(hn::LoadU(ds, values + at), bound));
    });
    return hn::AllTrue(ds, hn::Lt(highest, hn::Set(ds, program::most_narrow)));
}

template <class Change>
HWY_INLINE void change_smalls(std::uint16_t* values, const MaskWord* mask, Id lanes, Change change) {
    const std::size_t words = mask_words(lanes);
    for (std::size_t word = 0; word < words; ++word, values += 64) {
        for (std::size_t lane = 0; lane < 64; lane += small_width) {
            const auto before = hn::LoadU(ds, values + lane);
            const auto active = mask_from(ds, mask[word] >> lane);
            hn::StoreU(hn::IfThenElse(active, change(before), before), ds, values + lane);
        }
    }
}

void set_small(std::uint16_t* out, const MaskWord* mask, std::uint16_t value, Id lanes) {
    change_smalls(out, mask, lanes, [=](auto) { return hn::Set(ds, value); });
}

void count_up(std::uint16_t* values, const MaskWord* mask, Id lanes) {
    change_smalls(values, mask, lanes, [](auto before) {
        return hn::Min(hn::Add(before, hn::Set(ds, 1)), hn::Set(ds, program::most_narrow));
    });
}

// As many of these as a vector has numbers.
constexpr hn::Rebind<std::int32_t, decltype(d)> whole;
constexpr hn::Rebind<std::uint16_t, decltype(d)> small;

// Rounded up, and held between 0 and `most`.
HWY_INLINE auto to_small(Vector number, std::uint16_t most) {
    const Vector held = hn::Min(hn::Max(number, hn::Zero(d)), hn::Set(d, most));
    return hn::DemoteTo(small, hn::DemoteTo(whole, hn::Ceil(held)));
}

// The vector form of program::narrow.
void narrow(std::uint16_t* out, const Word* numbers, Id lanes) {
    for (std::size_t at = 0; at < groups_of(lanes) * 8; at += width)
        hn::StoreU(to_small(load(numbers + at), program::most_narrow), small, out + at);
}

void widen(Word* out, const std::uint16_t* values, Id lanes) {
    for (std::size_t at = 0; at < groups_of(lanes) * 8; at += width)
        store(hn::PromoteTo(d, hn::PromoteTo(whole, hn::LoadU(small, values + at))), out + at);
}

bool deadlines(std::uint16_t* out, Stream seconds, double rate, std::uint16_t now, Id lanes) {
    alignas(64) Spare spare;
    Reader in(seconds, spare.data());
    Vector poison = hn::Zero(d);
    for (std::size_t group = 0; group < groups_of(lanes); ++group, out += 8, in.advance()) {
        for (std::size_t lane = 0; lane < 8; lane += width) {
            const Vector ticks = ticks_to_wait(in[lane], hn::Set(d, rate));
            poison = hn::Or(poison, hn::Mul(ticks, hn::Zero(d)));
            hn::StoreU(hn::Add(to_small(ticks, program::longest_wait), hn::Set(small, now)), small, out + lane);
        }
    }
    return !hn::AllTrue(d, hn::Eq(poison, hn::Zero(d)));
}

}  // namespace

void add_smalls(Kernels& kernels) {
    kernels.in_range = in_range;
    kernels.in_ranges = in_ranges;
    kernels.at_most = at_most;
    kernels.set_small = set_small;
    kernels.count_up = count_up;
    kernels.narrow = narrow;
    kernels.widen = widen;
    kernels.deadlines = deadlines;
}

}  // namespace cbp::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
