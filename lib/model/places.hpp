#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "model/entity.hpp"

namespace cbp::model {

// Finds items by name in a list that may grow, so that what replaces an item takes its place.
template <class Item, Name Item::* key>
class Places {
public:
    explicit Places(std::vector<Item>& items) : items_(items) {
        for (std::size_t i = 0; i < items.size(); ++i) places_.emplace((items[i].*key).text, i);
    }

    const Item* find(const std::string& name) const {
        const auto found = places_.find(name);
        return found == places_.end() ? nullptr : &items_[found->second];
    }

    void put(Item item) {
        const auto [entry, is_new] = places_.emplace((item.*key).text, items_.size());
        (is_new ? items_.emplace_back() : items_[entry->second]) = std::move(item);
    }

private:
    std::vector<Item>& items_;
    std::unordered_map<std::string, std::size_t> places_;
};

using VariablePlaces = Places<Variable, &Variable::name>;

}  // namespace cbp::model
