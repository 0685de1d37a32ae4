// Asks for memory that will soon be needed. A short loop of these lets the cache misses overlap.
#pragma once

#include <cstddef>

namespace cbp {

template <class Item>
void prefetch(const Item* first, std::size_t count = 1) {
    constexpr std::size_t line = 64;
    const auto* bytes = reinterpret_cast<const char*>(first);
    const std::size_t size = count * sizeof(Item);
    for (std::size_t at = 0; at < size; at += line) __builtin_prefetch(bytes + at);
    if (size != 0) __builtin_prefetch(bytes + size - 1);
}

}  // namespace cbp
