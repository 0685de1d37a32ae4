// Types that are found by saying which things must have the same one.
#pragma once

#include <vector>

#include "yarn/ast.hpp"

namespace cbp::yarn {

class Inference {
public:
    using Slot = std::size_t;

    struct Known {
        Type type = Type::unknown;  // of an enum, its raw values'
        const Enum* enumeration = nullptr;

        bool operator==(const Known&) const = default;
    };

    Slot add(Type type = Type::unknown, const Enum* enumeration = nullptr) {
        known_.push_back({type, enumeration});
        return leaders_.emplace_back(leaders_.size());
    }

    Known operator[](Slot slot) { return known_[leader(slot)]; }
    bool is_known(Slot slot) { return (*this)[slot].type != Type::unknown; }

    // False if they are known to differ.
    bool unify(Slot a, Slot b) {
        if (is_known(a) && is_known(b)) return (*this)[a] == (*this)[b];
        if (is_known(a)) std::swap(a, b);
        const Slot head = leader(b);
        leaders_[leader(a)] = head;
        return true;
    }

    std::string describe(Slot slot) {
        const Known known = (*this)[slot];
        if (known.enumeration != nullptr) return "a case of " + known.enumeration->name.text;
        return known.type == Type::number ? "a number" : known.type == Type::text ? "a string" : "a bool";
    }

private:
    Slot leader(Slot slot) {
        while (leaders_[slot] != slot) slot = leaders_[slot] = leaders_[leaders_[slot]];
        return slot;
    }

    std::vector<Known> known_;
    std::vector<Slot> leaders_;
};

}  // namespace cbp::yarn
