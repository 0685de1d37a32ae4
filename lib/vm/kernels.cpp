// Highway includes this file once for each target.
#include "vm/kernels.hpp"

#include <bit>
#include <limits>
#include <vector>

// The scalable ARM targets have no fixed vector size, and SSSE3 adds little to the baseline.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#define HWY_WANT_AVX3_DL
#define HWY_IS_DEBUG_BUILD 0
#define HWY_DISABLE_PCLMUL_AES
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/random.hpp"

HWY_BEFORE_NAMESPACE();
namespace cbp::vm::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using program::Op;

constexpr hn::CappedTag<double, 8> d;
constexpr hn::RebindToUnsigned<decltype(d)> du;
constexpr hn::CappedTag<std::int16_t, 64> ds;
constexpr std::size_t width = hn::MaxLanes(d);
constexpr std::size_t small_width = hn::MaxLanes(ds);
using Vector = hn::Vec<decltype(d)>;

HWY_INLINE Vector load(const Word* from) { return hn::BitCast(d, hn::LoadU(du, from)); }
HWY_INLINE void store(Vector vector, Word* to) { hn::StoreU(hn::BitCast(du, vector), du, to); }

template <class Tag>
HWY_INLINE auto mask_from(Tag tag, std::uint64_t bits) {
    return hn::LoadMaskBits(tag, reinterpret_cast<const std::uint8_t*>(&bits));
}

template <class Tag, class Mask>
HWY_INLINE std::uint64_t bits_from(Tag tag, Mask mask) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(tag, mask, reinterpret_cast<std::uint8_t*>(&bits));
    return bits;
}

HWY_INLINE const std::uint8_t* bytes(const MaskWord* mask) { return reinterpret_cast<const std::uint8_t*>(mask); }
HWY_INLINE std::uint8_t* bytes(MaskWord* mask) { return reinterpret_cast<std::uint8_t*>(mask); }
HWY_INLINE std::size_t groups_of(Id lanes) { return (std::size_t{lanes} + 7) / 8; }

// Reads a stream a group at a time. A uniform one is a group that does not advance, so one loop serves both.
class Reader {
public:
    HWY_INLINE Reader(Stream stream, Word* spare) : at_(stream.data), step_(stream.uniform ? 0 : 8) {
        if (!stream.uniform) return;
        for (std::size_t lane = 0; lane < 8; lane += width) hn::StoreU(hn::Set(du, *stream.data), du, spare + lane);
        at_ = spare;
    }
    HWY_INLINE Vector operator[](std::size_t lane) const { return load(at_ + lane); }
    HWY_INLINE void advance() { at_ += step_; }

private:
    const Word* at_;
    std::size_t step_;
};

template <unsigned count>
struct Readers {
    HWY_INLINE Readers(const Streams& in, Word* spare)
        : a(in[0], spare), b(count > 1 ? in[1] : Stream{}, spare + 8), c(count > 2 ? in[2] : Stream{}, spare + 16) {}
    HWY_INLINE void advance() {
        a.advance();
        if (count > 1) b.advance();
        if (count > 2) c.advance();
    }
    Reader a, b, c;
};
using Spare = std::array<Word, 24>;

HWY_INLINE Vector squares(Vector x, Vector y, Vector z) {
    return hn::Add(hn::Add(hn::Mul(x, x), hn::Mul(y, y)), hn::Mul(z, z));
}

// The vector forms of program::calculate.
template <Op op, class In>
HWY_INLINE Vector calculate(const In& in, std::size_t lane) {
    const Vector a = in.a[lane];
    if constexpr (op == Op::add) return hn::Add(a, in.b[lane]);
    if constexpr (op == Op::subtract) return hn::Sub(a, in.b[lane]);
    if constexpr (op == Op::multiply) return hn::Mul(a, in.b[lane]);
    if constexpr (op == Op::divide) return hn::Div(a, in.b[lane]);
    if constexpr (op == Op::divide_or_zero) {
        return hn::IfThenZeroElse(hn::Eq(in.b[lane], hn::Zero(d)), hn::Div(a, in.b[lane]));
    }
    if constexpr (op == Op::add_product) return hn::Add(a, hn::Mul(in.b[lane], in.c[lane]));
    if constexpr (op == Op::add_up_to || op == Op::subtract_down_to) {
        const Vector sum = op == Op::add_up_to ? hn::Add(a, in.b[lane]) : hn::Sub(a, in.b[lane]);
        return hn::Add(op == Op::add_up_to ? hn::Min(sum, in.c[lane]) : hn::Max(sum, in.c[lane]), hn::Sub(sum, sum));
    }
    if constexpr (op == Op::sum_of_squares) return squares(a, in.b[lane], in.c[lane]);
    if constexpr (op == Op::negate) return hn::Neg(a);
    if constexpr (op == Op::abs) return hn::Abs(a);
    if constexpr (op == Op::min) return hn::Min(a, in.b[lane]);
    if constexpr (op == Op::max) return hn::Max(a, in.b[lane]);
    if constexpr (op == Op::floor) return hn::Floor(a);
    if constexpr (op == Op::ceil) return hn::Ceil(a);
    if constexpr (op == Op::sqrt) return hn::Sqrt(a);
    if constexpr (op == Op::wait) return hn::Ceil(hn::Sub(hn::Mul(a, in.b[lane]), hn::Set(d, maths::wait_margin)));
    return a;
}

template <Op op, bool masked>
HWY_INLINE bool arithmetic_loop(Word* out, const MaskWord* mask, const Streams& streams, Id lanes) {
    alignas(64) Spare spare;
    Readers<op == Op::move ? 1 : program::arity(op)> in(streams, spare.data());
    Vector poison = hn::Zero(d);
    const std::size_t groups = groups_of(lanes);
#pragma GCC unroll 4
    for (std::size_t group = 0; group < groups; ++group, out += 8, in.advance()) {
        for (std::size_t lane = 0; lane < 8; lane += width) {
            Vector result = calculate<op>(in, lane);
            if (masked) result = hn::IfThenElse(mask_from(d, bytes(mask)[group] >> lane), result, load(out + lane));
            store(result, out + lane);
            // A number less itself is 0, unless it is not finite.
            if ((program::traits(op) & program::pure) == 0) poison = hn::Or(poison, hn::Sub(result, result));
        }
    }
    return !hn::AllTrue(d, hn::Eq(poison, hn::Zero(d)));
}

template <Op op>
bool arithmetic(Word* out, const MaskWord* mask, const Streams& in, Id lanes) {
    return mask != nullptr ? arithmetic_loop<op, true>(out, mask, in, lanes)
                           : arithmetic_loop<op, false>(out, mask, in, lanes);
}

template <Op op>
HWY_INLINE std::uint64_t compare(Vector a, Vector b) {
    if constexpr (op >= Op::abs_less && op <= Op::abs_greater_equal) a = hn::Abs(a);
    if constexpr (op == Op::less || op == Op::abs_less) return bits_from(d, hn::Lt(a, b));
    if constexpr (op == Op::less_equal || op == Op::abs_less_equal) return bits_from(d, hn::Le(a, b));
    if constexpr (op == Op::greater || op == Op::abs_greater) return bits_from(d, hn::Gt(a, b));
    if constexpr (op == Op::greater_equal || op == Op::abs_greater_equal) return bits_from(d, hn::Ge(a, b));
    if constexpr (op == Op::equal) return bits_from(d, hn::Eq(a, b));
    if constexpr (op == Op::not_equal) return bits_from(d, hn::Not(hn::Eq(a, b)));
    return bits_from(du, hn::Eq(hn::BitCast(du, a), hn::BitCast(du, b)));
}

template <Op op>
void comparison(MaskWord* out, const Streams& streams, Id lanes) {
    alignas(64) Spare spare;
    Readers<2> in(streams, spare.data());
    const std::size_t groups = groups_of(lanes);
#pragma GCC unroll 8
    for (std::size_t group = 0; group < groups; ++group, in.advance()) {
        std::uint64_t bits = 0;
        for (std::size_t lane = 0; lane < 8; lane += width) bits |= compare<op>(in.a[lane], in.b[lane]) << lane;
        bytes(out)[group] = static_cast<std::uint8_t>(bits);
    }
}

void select(Word* out, const MaskWord* condition, const Streams& streams, Id lanes) {
    alignas(64) Spare spare;
    Readers<2> in(streams, spare.data());
    for (std::size_t group = 0; group < groups_of(lanes); ++group, out += 8, in.advance()) {
        for (std::size_t lane = 0; lane < 8; lane += width) {
            store(hn::IfThenElse(mask_from(d, bytes(condition)[group] >> lane), in.a[lane], in.b[lane]), out + lane);
        }
    }
}

// The vector form of random::draw.
HWY_INLINE Vector draw_at(Word* streams, std::uint64_t active) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
    // Highway has no 64-bit multiply, and the compiler's own vectors do.
    using Words [[gnu::vector_size(64)]] = Word;
    const auto before = hn::LoadU(du, streams);
    const auto after = hn::Add(before, hn::Set(du, random::increment));
    hn::StoreU(hn::IfThenElse(mask_from(du, active), after, before), du, streams);
    auto bits = reinterpret_cast<Words>(after.raw);
    random::mix_in_place(bits);
    return hn::Mul(Vector{_mm512_cvtepu64_pd(reinterpret_cast<__m512i>(bits >> 11))}, hn::Set(d, 0x1p-53));
#else
    std::array<double, width> numbers{};
    for (std::size_t lane = 0; lane < width; ++lane) {
        if ((active >> lane & 1) != 0) numbers[lane] = random::draw(streams[lane]);
    }
    return hn::LoadU(d, numbers.data());
#endif
}

void draw(Word* out, Word* streams, const MaskWord* mask, Id lanes) {
    for (std::size_t row = 0; row < groups_of(lanes) * 8; row += width) {
        store(draw_at(streams + row, bytes(mask)[row / 8] >> row % 8), out + row);
    }
}

void chance(MaskWord* out, Word* streams, Stream probability, const MaskWord* mask, Id lanes) {
    alignas(64) Spare spare;
    Reader bound(probability, spare.data());
    const std::size_t groups = groups_of(lanes);
#pragma GCC unroll 2
    for (std::size_t group = 0; group < groups; ++group, streams += 8, bound.advance()) {
        std::uint64_t bits = 0;
        for (std::size_t lane = 0; lane < 8; lane += width) {
            bits |= compare<Op::less>(draw_at(streams + lane, bytes(mask)[group] >> lane), bound[lane]) << lane;
        }
        bytes(out)[group] = static_cast<std::uint8_t>(bits);
    }
}

// Shifting the range to the lowest signed value makes it one comparison.
void in_range(MaskWord* out, const std::uint16_t* values, std::uint16_t low, std::uint16_t high, Id lanes) {
    const auto shift = hn::Set(ds, static_cast<std::int16_t>(0x8000 - low));
    const auto bound = hn::Set(ds, static_cast<std::int16_t>(0x8000 + high - low));
    const auto* from = reinterpret_cast<const std::int16_t*>(values);
    const std::size_t words = (std::size_t{lanes} + 63) / 64;
#pragma GCC unroll 2
    for (std::size_t word = 0; word < words; ++word, from += 64) {
        MaskWord bits = 0;
        for (std::size_t lane = 0; lane < 64; lane += small_width) {
            bits |= bits_from(ds, hn::Lt(hn::Add(hn::LoadU(ds, from + lane), shift), bound)) << lane;
        }
        out[word] = bits;
    }
}

void set_small(std::uint16_t* out, const MaskWord* mask, std::uint16_t value, Id lanes) {
    const auto values = hn::Set(ds, static_cast<std::int16_t>(value));
    auto* to = reinterpret_cast<std::int16_t*>(out);
    for (std::size_t word = 0; word * 64 < lanes; ++word, to += 64) {
        for (std::size_t lane = 0; lane < 64; lane += small_width) {
            const auto active = mask_from(ds, mask[word] >> lane);
            hn::StoreU(hn::IfThenElse(active, values, hn::LoadU(ds, to + lane)), ds, to + lane);
        }
    }
}

template <bool removes>
HWY_INLINE Id take_loop(MaskWord* taken, const MaskWord* condition, MaskWord* active, Id words) {
    auto counts = hn::Zero(du);
    std::size_t word = 0;
    for (; word + width <= words; word += width) {
        const auto before = hn::LoadU(du, active + word);
        const auto bits = hn::And(before, hn::LoadU(du, condition + word));
        hn::StoreU(bits, du, taken + word);
        if (removes) hn::StoreU(hn::Xor(before, bits), du, active + word);
        counts = hn::Add(counts, hn::PopulationCount(bits));
    }
    std::size_t count = hn::GetLane(hn::SumOfLanes(du, counts));
    for (; word < words; ++word) {
        taken[word] = active[word] & condition[word];
        if (removes) active[word] ^= taken[word];
        count += hwy::PopCount(taken[word]);
    }
    return static_cast<Id>(count);
}

Id take(MaskWord* taken, const MaskWord* condition, MaskWord* active, Id words, bool removes) {
    return removes ? take_loop<true>(taken, condition, active, words)
                   : take_loop<false>(taken, condition, active, words);
}

void toggle(MaskWord* HWY_RESTRICT into, const MaskWord* HWY_RESTRICT more, Id words) {
    for (std::size_t word = 0; word < words; ++word) into[word] ^= more[word];
}

// Writes the places of a word's bits, and perhaps some rubbish after them. How many bits it has cannot be predicted,
// so this does the same work for most words.
HWY_INLINE Id* list_word(Id* out, MaskWord bits, Id first) {
    Id* const end = out + hwy::PopCount(bits);
#if HWY_TARGET == HWY_AVX3_DL
    // Highway cannot compress bytes. The zeroing form would wait for the word before, on AMD's CPUs.
    const __m512i all_places = hn::Iota(hn::Full512<std::uint8_t>(), 0).raw;
    __m512i places = _mm512_mask_compress_epi8(all_places, bits, all_places);
    do {
        const __m256i widened = _mm256_cvtepu8_epi32(_mm512_maskz_extracti32x4_epi32(0xf, places, 0));
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(out),
                            _mm256_add_epi32(widened, _mm256_set1_epi32(static_cast<int>(first))));
        places = _mm512_maskz_alignr_epi64(0xff, places, places, 1);
    } while ((out += 8) < end);
#else
    do {
        for (std::size_t more = 0; more < 3; ++more, bits &= bits - 1) {
            out[more] = static_cast<Id>(first + hwy::Num0BitsBelowLS1Bit_Nonzero64(bits | MaskWord{1} << 63));
        }
    } while ((out += 3) < end);
#endif
    return end;
}

void list_lanes(Id* out, const MaskWord* mask, Id words, Id count) {
    Id word = 0;
    for (Id stretch = 0; count < words && word + 8 <= words; word += stretch) {
        stretch = std::min<Id>(64, (words - word) / 8 * 8);
        MaskWord occupied = 0;
        for (std::size_t lane = 0; lane < stretch; lane += width) {
            occupied |= bits_from(du, hn::Not(hn::Eq(hn::LoadU(du, mask + word + lane), hn::Zero(du)))) << lane;
        }
        for (; occupied != 0; occupied &= occupied - 1) {
            const auto at = static_cast<Id>(word + hwy::Num0BitsBelowLS1Bit_Nonzero64(occupied));
            out = list_word(out, mask[at], at * 64);
        }
    }
    for (; word < words; ++word) out = list_word(out, mask[word], word * 64);
}

void unsure(MaskWord* out, const Clearances& known, const Streams& position, Stream radius, double spent, Id lanes) {
    alignas(64) Spare spare;
    alignas(64) Spare spare_radius;
    Readers<3> at(position, spare.data());
    Reader reach(radius, spare_radius.data());
    for (std::size_t group = 0; group < groups_of(lanes); ++group, at.advance(), reach.advance()) {
        std::uint64_t sure = 0;
        for (std::size_t lane = 0; lane < 8; lane += width) {
            const std::size_t row = group * 8 + lane;
            const Vector room = hn::Sub(hn::Sub(load(known.limit + row), hn::Set(d, spent)), hn::Abs(reach[lane]));
            const Vector moved = squares(hn::Sub(at.a[lane], load(known.anchor[0] + row)),
                                         hn::Sub(at.b[lane], load(known.anchor[1] + row)),
                                         hn::Sub(at.c[lane], load(known.anchor[2] + row)));
            sure |= bits_from(d, hn::Lt(moved, hn::Mul(room, hn::Abs(room)))) << lane;
        }
        bytes(out)[group] = static_cast<std::uint8_t>(~sure);
    }
}

void disturb(const Clearances& clearances, std::span<const Vec3> points, double spent, Id lanes) {
    const Clearances known = clearances;
    for (std::size_t row = 0; row < lanes; row += width) {
        const Vector x = load(known.anchor[0] + row);
        const Vector y = load(known.anchor[1] + row);
        const Vector z = load(known.anchor[2] + row);
        Vector nearest = hn::Set(d, std::numeric_limits<double>::infinity());
        for (const Vec3& point : points) {
            nearest = hn::Min(nearest, squares(hn::Sub(hn::Set(d, point.x), x), hn::Sub(hn::Set(d, point.y), y),
                                               hn::Sub(hn::Set(d, point.z), z)));
        }
        const Vector limit = load(known.limit + row);
        const Vector room = hn::Sub(limit, hn::Set(d, spent));
        store(hn::IfThenZeroElse(hn::Le(nearest, hn::Mul(room, hn::Abs(room))), limit), known.limit + row);
    }
}

MaskWord near(const Strays& strays, Vec3 centre, double radius_squared) {
    MaskWord bits = 0;
    for (std::size_t at = 0; at < strays.count; at += width) {
        const Vector apart = squares(hn::Sub(hn::LoadU(d, &strays.x[at]), hn::Set(d, centre.x)),
                                     hn::Sub(hn::LoadU(d, &strays.y[at]), hn::Set(d, centre.y)),
                                     hn::Sub(hn::LoadU(d, &strays.z[at]), hn::Set(d, centre.z)));
        bits |= bits_from(d, hn::Le(apart, hn::Set(d, radius_squared))) << at;
    }
    return bits & ((MaskWord{1} << strays.count) - 1);
}

double track(MaskWord* jumped, const std::array<Word*, 3>& columns, const Streams& position, double step, Id lanes) {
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
            const Vector moved = squares(hn::Sub(x, load(last[0] + row)), hn::Sub(y, load(last[1] + row)),
                                         hn::Sub(z, load(last[2] + row)));
            const auto far = hn::Gt(moved, hn::Set(d, step));
            largest = hn::Max(largest, hn::IfThenZeroElse(far, moved));
            bits |= bits_from(d, far) << lane;
            store(x, last[0] + row);
            store(y, last[1] + row);
            store(z, last[2] + row);
        }
        bytes(jumped)[group] = static_cast<std::uint8_t>(bits);
    }
    return hn::GetLane(hn::MaxOfLanes(d, largest));
}

template <Op... ops>
void add_arithmetic(Kernels& kernels) {
    ((kernels.arithmetic[static_cast<std::size_t>(ops)] = arithmetic<ops>), ...);
}

Kernels make_kernels() {
    Kernels kernels{{},
                    {},
                    comparison<Op::same>,
                    arithmetic<Op::move>,
                    select,
                    draw,
                    chance,
                    in_range,
                    set_small,
                    take,
                    toggle,
                    list_lanes,
                    unsure,
                    disturb,
                    near,
                    track};
    add_arithmetic<Op::add, Op::subtract, Op::multiply, Op::divide, Op::divide_or_zero, Op::add_product, Op::add_up_to,
                   Op::subtract_down_to, Op::sum_of_squares, Op::negate, Op::abs, Op::min, Op::max, Op::floor, Op::ceil,
                   Op::sqrt, Op::wait>(kernels);
#define CBP_COMPARISON(name, result) comparison<Op::name>,
    kernels.comparisons = {CBP_COMPARISONS(CBP_COMPARISON)};
#undef CBP_COMPARISON
    return kernels;
}

}  // namespace
}  // namespace cbp::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cbp::vm {

static_assert(std::endian::native == std::endian::little, "masks are read both as words and as bytes");

// Highway's own detection is in its shared library, which spends milliseconds calibrating a timer as it loads.
std::span<const Target> targets() {
    static const std::vector<Target> supported = [] {
        std::vector<Target> list;
#if HWY_ARCH_X86_64
        const auto offer = [&](std::string_view name, bool runs_here, Kernels (*make)()) {
            if (runs_here && make != nullptr) list.push_back({name, make()});
        };
        const bool avx512 = __builtin_cpu_supports("x86-64-v4");
        offer("avx512",
              avx512 && __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512bitalg") &&
                  __builtin_cpu_supports("avx512vpopcntdq"),
              HWY_CHOOSE_AVX3_DL(make_kernels));
        offer("avx512f", avx512, HWY_CHOOSE_AVX3(make_kernels));
        offer("avx2", __builtin_cpu_supports("x86-64-v3"), HWY_CHOOSE_AVX2(make_kernels));
        offer("sse4", __builtin_cpu_supports("x86-64-v2"), HWY_CHOOSE_SSE4(make_kernels));
#endif
        list.push_back({"baseline", HWY_STATIC_DISPATCH(make_kernels)()});
        return list;
    }();
    return supported;
}

}  // namespace cbp::vm
#endif
