// A vector of plain data that grows without clearing what it adds, so that a loop can fill it through a pointer.
#pragma once

#include <memory>
#include <type_traits>
#include <vector>

namespace cbp {

template <class Item>
struct LeavesUnset : std::allocator<Item> {
    static_assert(std::is_trivially_copyable_v<Item>);
    using std::allocator<Item>::allocator;
    template <class Other>
    struct rebind {
        using other = LeavesUnset<Other>;
    };

    void construct(Item*) {}
};

template <class Item>
using PlainVector = std::vector<Item, LeavesUnset<Item>>;

// Gives the first of the new items.
template <class Item>
Item* grow(PlainVector<Item>& items, std::size_t more) {
    items.resize(items.size() + more);
    return items.data() + items.size() - more;
}

template <class Item>
void end_at(PlainVector<Item>& items, const Item* end) {
    items.resize(static_cast<std::size_t>(end - items.data()));
}

}  // namespace cbp
