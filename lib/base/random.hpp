// SplitMix64 streams, one for each entity.
#pragma once

#include <cstdint>
#include <string_view>

namespace cbp::random {

constexpr std::uint64_t increment = 0x9e3779b97f4a7c15;
constexpr int last_shift = 31;

// These two are for one word, or a vector of them.
template <class Bits>
[[gnu::always_inline]] constexpr void mix_but_for_last_shift(Bits& bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
}

template <class Bits>
[[gnu::always_inline]] constexpr void mix_in_place(Bits& bits) {
    mix_but_for_last_shift(bits);
    bits ^= bits >> last_shift;
}

constexpr std::uint64_t mix(std::uint64_t bits) {
    mix_in_place(bits);
    return bits;
}

constexpr std::uint64_t fnv1a64(std::string_view text) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
    return hash;
}

// What the streams of all entities named `base` have in common.
constexpr std::uint64_t family(std::uint64_t seed, std::uint64_t hashed_base) { return mix(mix(seed) ^ hashed_base); }
constexpr std::uint64_t family(std::uint64_t seed, std::string_view base) { return family(seed, fnv1a64(base)); }

// The first state of the stream of `base#index`, which its scene has made `made_before` times.
constexpr std::uint64_t stream(std::uint64_t family, std::uint64_t index, std::uint64_t made_before) {
    return mix(family + index + (made_before << 32));
}

// In [0, 1).
constexpr double number_at(std::uint64_t state) {
    return static_cast<double>(static_cast<std::int64_t>(mix(state) >> 11)) * 0x1p-53;
}

// Advances the stream and gives its next number.
constexpr double draw(std::uint64_t& state) { return number_at(state += increment); }

}  // namespace cbp::random
