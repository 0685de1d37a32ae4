// The `let`s and arguments that are in scope.
#pragma once

#include "compile/compilation.hpp"

namespace cbp::compile {

struct Local {
    std::string name;
    Value value;
};

// A stack in which a name is found without a search.
class Locals {
public:
    std::span<const Local> all() const { return list_; }
    std::size_t size() const { return list_.size(); }

    // The last of that name, if its place is `first` or later.
    const Local* find(const std::string& name, std::size_t first = 0) const {
        const std::vector<std::size_t>* places = find_in(places_, name);
        return places == nullptr || places->empty() || places->back() < first ? nullptr : &list_[places->back()];
    }

    void push_back(Local local) {
        places_[local.name].push_back(list_.size());
        list_.push_back(std::move(local));
    }
    void pop_back() {
        places_.at(list_.back().name).pop_back();
        list_.pop_back();
    }
    void shrink_to(std::size_t count) {
        while (size() > count) pop_back();
    }

private:
    std::vector<Local> list_;
    Index<std::vector<std::size_t>> places_;
};

}  // namespace cbp::compile
