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

// Advances the active streams, and gives their states.
HWY_INLINE Words advance(Word* streams, hn::Mask<decltype(d)> active) {
    const auto before = hn::LoadU(du, streams);
    const auto after =
        hn::IfThenElse(hn::RebindMask(du, active), hn::Add(before, hn::Set(du, random::increment)), before);
    hn::StoreU(after, du, streams);
    return reinterpret_cast<Words>(after.raw);
}

HWY_INLINE Vector number_at(Words state) {
    random::mix_in_place(state);
    return hn::Mul(Vector{_mm512_cvtepu64_pd(reinterpret_cast<__m512i>(state >> 11))}, hn::Set(d, 0x1p-53));
}

template <class Use>
HWY_INLINE void advance_all(Word* streams, const MaskWord* mask, Id lanes, Use use) {
    for_each_word(lanes, [=](std::size_t word, std::size_t groups) HWY_ATTR {
        MaskReader masks(mask[word]);
#pragma GCC unroll 8
        for (std::size_t group = 8 * word; group < 8 * word + groups; ++group)
            use(advance(streams + 8 * group, masks.next()), group);
    });
}

HWY_FLATTEN void draw(Word* out, Word* streams, const MaskWord* mask, Id lanes) {
    advance_all(streams, mask, lanes,
                [=](Words state, std::size_t group) { store(number_at(state), out + 8 * group); });
}

HWY_FLATTEN void chance(MaskWord* out, Word* streams, Stream probability, const MaskWord* mask, Id lanes) {
    const double first = program::to_number(*probability.data);
    if (!probability.uniform || !(first >= 0 && first < 1)) {
        return advance_all(streams, mask, lanes, [=](Words state, std::size_t group) {
            const Vector wanted = probability.uniform ? hn::Set(d, first) : load(probability.data + 8 * group);
            bytes(out)[group] = hn::Lt(number_at(state), wanted).raw;
        });
    }
    // A draw is its 53 high bits, so they can be compared as they are. The last shift changes only the low bits, which
    // matter only where the high ones are those of the bound. So the bound can be shifted in their place.
    const Word bound = static_cast<Word>(std::ceil(first * 0x1p53)) << 11;
    advance_all(streams, mask, lanes, [=](Words bits, std::size_t group) {
        random::mix_but_for_last_shift(bits);
        bits ^= bound >> random::last_shift;
        bytes(out)[group] = hn::Lt(hn::Vec<decltype(du)>{reinterpret_cast<__m512i>(bits)}, hn::Set(du, bound)).raw;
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
    for (std::size_t at = 0; at < lanes; at += width)
        store(number_at(reinterpret_cast<Words>(hn::LoadU(du, out + at).raw)), out + at);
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
