// Has Highway compile the file that HWY_TARGET_INCLUDE names once for each target, each time with these tools.
// So it has no include guard. Other headers go before it, or their inline functions would be compiled for one target.
#include <bit>
#include <utility>

#include "vm/kernels.hpp"

// The scalable ARM targets have no fixed vector size, and SSSE3 adds little to the baseline.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#define HWY_WANT_AVX3_DL
#define HWY_IS_DEBUG_BUILD 0
#define HWY_DISABLE_PCLMUL_AES
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cbp::vm::HWY_NAMESPACE {

void add_arithmetic(Kernels& kernels);
void add_drifts(Kernels& kernels);
void add_draws(Kernels& kernels);
void add_smalls(Kernels& kernels);
void add_masks(Kernels& kernels);
void add_clearances(Kernels& kernels);
void add_scans(Kernels& kernels);
void add_huddles(Kernels& kernels);

namespace hn = hwy::HWY_NAMESPACE;
using program::Op;

constexpr hn::CappedTag<double, 8> d;
constexpr hn::RebindToUnsigned<decltype(d)> du;
constexpr std::size_t width = hn::MaxLanes(d);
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

// Hands out the masks of a word's lanes, a vector's worth at a time.
class MaskReader {
public:
    HWY_INLINE explicit MaskReader(MaskWord bits) : bits_(bits) {}
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
    // Shifting a mask register is quicker than filling one.
    HWY_INLINE auto next() {
        return hn::Mask<decltype(d)>{static_cast<__mmask8>(std::exchange(bits_, _kshiftri_mask64(bits_, 8)))};
    }
#else
    HWY_INLINE auto next() { return mask_from(d, std::exchange(bits_, bits_ >> width)); }
#endif

private:
    MaskWord bits_;
};

// Calls `visit` with the number of each word of a mask, and how many groups it has. Full words get their own loop.
template <class Visit>
HWY_INLINE void for_each_word(Id lanes, Visit visit) {
    for (std::size_t word = 0; word < lanes / 64; ++word) visit(word, std::size_t{8});
    if (lanes % 64 != 0) visit(lanes / 64, groups_of(lanes % 64));
}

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

// For the commonest case, a column and constants. These stay in the CPU's registers.
template <unsigned count>
struct ColumnAndUniforms {
    struct Uniform {
        Vector value;
        HWY_INLINE Vector operator[](std::size_t) const { return value; }
    };
    struct Column {
        const Word* at;
        HWY_INLINE Vector operator[](std::size_t lane) const { return load(at + lane); }
    };

    static bool fits(const Streams& in) {
        return !in[0].uniform && (count < 2 || in[1].uniform) && (count < 3 || in[2].uniform);
    }
    HWY_INLINE explicit ColumnAndUniforms(const Streams& in)
        : a{in[0].data},
          b{hn::Set(d, count > 1 ? program::to_number(*in[1].data) : 0)},
          c{hn::Set(d, count > 2 ? program::to_number(*in[2].data) : 0)} {}
    HWY_INLINE void advance() { a.at += 8; }

    Column a;
    Uniform b, c;
};

HWY_INLINE Vector ticks_to_wait(Vector seconds, Vector rate) {
    return hn::Ceil(hn::Sub(hn::Mul(seconds, rate), hn::Set(d, maths::wait_margin)));
}

HWY_INLINE Vector squares(Vector x, Vector y, Vector z) {
    return hn::Add(hn::Add(hn::Mul(x, x), hn::Mul(y, y)), hn::Mul(z, z));
}

}  // namespace cbp::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
