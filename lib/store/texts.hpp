// The texts of a run: the program's, and those made in play. Equal texts have equal ids.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "program/value.hpp"

namespace cbp::store {

// Threads may share it. Ids depend on who came first, so nothing that a user sees may depend on an id.
class Texts {
public:
    explicit Texts(const std::vector<std::string>& constants) : constants_(&constants) {}
    Texts(const Texts& other);
    Texts& operator=(const Texts& other);

    std::string_view operator[](program::Word id) const;
    program::Word intern(std::string_view text);

    // Whether enough has been made since the last sweep for another to pay.
    bool needs_sweep() const { return bytes_ > sweep_at_; }
    bool is_full() const;
    std::size_t bytes() const { return bytes_; }
    // For one who holds ids outside the state: needs_sweep() is false from now on.
    void never_sweep() { sweep_at_ = ~std::size_t{0}; }
    // Forgets the texts made in play, apart from these.
    void sweep(const std::vector<program::Word>& in_use);

private:
    void index_all();

    const std::vector<std::string>* constants_;
    std::vector<std::shared_ptr<const std::string>> made_;  // null where vacant; forks share the strings
    std::vector<program::Word> vacant_;
    std::unordered_map<std::string_view, program::Word> ids_;  // built when first needed
    std::size_t bytes_ = 0;
    std::size_t sweep_at_ = std::size_t{1} << 20;
    mutable std::mutex mutex_;
};

}  // namespace cbp::store
