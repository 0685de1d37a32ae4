// Random numbers.
#include "base/random.hpp"

#define HWY_TARGET_INCLUDE "vm/kernels/draws.cpp"
#include "vm/kernels/each_target.hpp"

HWY_BEFORE_NAMESPACE();
namespace cbp::vm::HWY_NAMESPACE {
namespace {

// Narrower vectors have no 64-bit multiply, and gain nothing.
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
// Highway has none either, but the compiler's own vectors do.
using Words [[gnu::vector_size(64)]] = Word;

// Advances the active streams, and gives their next bits.
HWY_INLINE Words next_bits(Word* streams, std::uint64_t active) {
    const auto before = hn::LoadU(du, streams);
    const auto after = hn::IfThenElse(mask_from(du, active), hn::Add(before, hn::Set(du, random::increment)), before);
    hn::StoreU(after, du, streams);
    auto bits = reinterpret_cast<Words>(after.raw);
    random::mix_in_place(bits);
    return bits;
}

HWY_INLINE Vector number_of(Words bits) {
    return hn::Mul(Vector{_mm512_cvtepu64_pd(reinterpret_cast<__m512i>(bits >> 11))}, hn::Set(d, 0x1p-53));
}

void draw(Word* out, Word* streams, const MaskWord* mask, Id lanes) {
    for (std::size_t group = 0; group < groups_of(lanes); ++group) {
        store(number_of(next_bits(streams + 8 * group, bytes(mask)[group])), out + 8 * group);
    }
}

void chance(MaskWord* out, Word* streams, Stream probability, const MaskWord* mask, Id lanes) {
    const auto test = [=](auto is_lucky) {
        const std::size_t groups = groups_of(lanes);
#pragma GCC unroll 4
        for (std::size_t group = 0; group < groups; ++group) {
            bytes(out)[group] = is_lucky(next_bits(streams + 8 * group, bytes(mask)[group]), group).raw;
        }
    };
    const double first = program::to_number(*probability.data);
    if (probability.uniform && first >= 0 && first < 1) {
        // A draw is its 53 high bits, so they can be compared as they are.
        const auto bound = hn::Set(du, static_cast<Word>(std::ceil(first * 0x1p53)) << 11);
        return test([=](Words bits, std::size_t) {
            return hn::Lt(hn::Vec<decltype(du)>{reinterpret_cast<__m512i>(bits)}, bound);
        });
    }
    test([=](Words bits, std::size_t group) {
        return hn::Lt(number_of(bits), probability.uniform ? hn::Set(d, first) : load(probability.data + 8 * group));
    });
}

// Only the streams are advanced lane by lane. Mixing their bits is most of the work.
HWY_FLATTEN void draw_by_lane(Word* out, Lanes streams, const MaskWord* active, Id lanes) {
    run_through_lanes(active, mask_words(lanes),
                      [=](std::size_t lane) { out[lane] = streams[lane] += random::increment; });
    if (lanes == 1) {
        *out = program::to_word(random::number_at(*out));
        return;
    }
    for (std::size_t at = 0; at < lanes; at += width) {
        auto bits = reinterpret_cast<Words>(hn::LoadU(du, out + at).raw);
        random::mix_in_place(bits);
        store(number_of(bits), out + at);
    }
}
#else
constexpr std::nullptr_t draw = nullptr;
constexpr std::nullptr_t chance = nullptr;

void draw_by_lane(Word* out, Lanes streams, const MaskWord* active, Id lanes) {
    for_each_lane(active, mask_words(lanes),
                  [=](Id lane) { out[lane] = program::to_word(random::draw(streams[lane])); });
}
#endif

}  // namespace

void add_draws(Kernels& kernels) {
    kernels.draw = draw;
    kernels.draw_by_lane = draw_by_lane;
    kernels.chance = chance;
}

}  // namespace cbp::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
