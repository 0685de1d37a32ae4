// A stable sort by a whole-number key. Effects and contacts arrive in many short runs, which defeats a merge sort.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>

namespace cbp {

template <class Items, class Key>
void radix_sort(Items& items, Items& spare, Key key) {
    using Item = typename Items::value_type;
    constexpr std::size_t few = 48;
    constexpr int digit_bits = 9;
    if (items.size() <= few) {
        for (std::size_t next = 1; next < items.size(); ++next) {
            const Item item = items[next];
            std::size_t place = next;
            for (; place > 0 && key(item) < key(items[place - 1]); --place) items[place] = items[place - 1];
            items[place] = item;
        }
        return;
    }

    std::uint64_t differing = 0;
    const std::uint64_t first = key(items.front());
    for (const Item& item : items) differing |= key(item) ^ first;
    spare.resize(items.size());
    while (differing != 0) {
        const int shift = std::countr_zero(differing);
        constexpr std::uint64_t digit_mask = (1U << digit_bits) - 1;
        differing &= ~(digit_mask << shift);
        std::array<std::uint32_t, digit_mask + 1> starts{};
        for (const Item& item : items) ++starts[key(item) >> shift & digit_mask];
        std::uint32_t total = 0;
        for (std::uint32_t& start : starts) total += std::exchange(start, total);
        for (const Item& item : items) spare[starts[key(item) >> shift & digit_mask]++] = item;
        items.swap(spare);
    }
}

}  // namespace cbp
