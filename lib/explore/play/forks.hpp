// Keeps a world as a few bytes: how it differs from the first one that had the same entities in the same rows.
#pragma once

#include <array>
#include <deque>
#include <unordered_map>

#include "explore/play/fingerprint.hpp"
#include "store/bytes.hpp"

namespace cbp::explore {

// For one State with one world. Its texts are shared by all forks, and never forgotten.
class Forks {
public:
    explicit Forks(store::State& state);

    void save(store::ByteWriter& out);
    void load(store::ByteReader& in);
    // For when the world has been begun again.
    void forget_place() { base_ = no_id; }

    // Beyond the bytes that save() wrote.
    std::size_t bytes_in_use() const { return bytes_ + state_.texts.bytes(); }

    // Changes whenever an entity is made, destroyed or forgotten, and does not change back.
    using Census = std::array<std::size_t, 3>;
    static Census census(const store::State& state);

private:
    struct Base {
        std::vector<store::Table> tables;
        store::World world;
        std::vector<Word> cells;
    };

    bool is_on_base() const { return base_ != no_id && census(state_) == census_; }
    void find_base();

    store::State& state_;
    std::deque<Base> bases_;
    std::unordered_map<Fingerprint, Id, Fingerprint::Hash> base_ids_;
    std::size_t bytes_ = 0;
    Id base_ = no_id;  // the one last saved or loaded
    Census census_{};
};

}  // namespace cbp::explore
