// Sets of lanes.
#define HWY_TARGET_INCLUDE "vm/kernels/masks.cpp"
#include "vm/kernels/each_target.hpp"

HWY_BEFORE_NAMESPACE();
namespace cbp::vm::HWY_NAMESPACE {
namespace {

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

Id count(const MaskWord* mask, Id words) {
    std::size_t total = 0;
    for (std::size_t word = 0; word < words; ++word) total += hwy::PopCount(mask[word]);
    return static_cast<Id>(total);
}

void toggle(MaskWord* HWY_RESTRICT into, const MaskWord* HWY_RESTRICT more, Id words) {
    for (std::size_t word = 0; word < words; ++word) into[word] ^= more[word];
}

void pick_bits(MaskWord* out, const MaskWord* mask, const Id* places, Id count) {
    for (Id word = 0; word < mask_words(count); ++word) {
        MaskWord bits = 0;
        for (Id lane = std::min(count, word * 64 + 64); lane-- > word * 64;)
            bits = bits * 2 + is_set(mask, places[lane]);
        out[word] = bits;
    }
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

}  // namespace

void add_masks(Kernels& kernels) {
    kernels.take = take;
    kernels.count = count;
    kernels.pick_bits = pick_bits;
    kernels.toggle = toggle;
    kernels.list_lanes = list_lanes;
}

}  // namespace cbp::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
