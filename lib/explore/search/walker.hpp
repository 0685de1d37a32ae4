// Seeded random walks, for spaces too large to search through.
#pragma once

#include <vector>

#include "explore/search/lead.hpp"

namespace cbp::explore {

// It keeps each state that reached new code or gave a variable a new value, and sets out from those that it has used
// least, by the moves that it has tried least. It merges nothing, so its memory does not grow with the space.
class Walker {
public:
    Walker(Player& player, std::uint64_t seed, std::size_t most_bytes);

    void walk();

    const std::vector<Lead>& leads() const { return leads_; }
    // Those that it has played since it last reached new code.
    std::uint64_t fruitless_moves() const { return fruitless_moves_; }

private:
    struct Camp {
        std::string saved;
        Player::Path path;
        std::uint64_t walks = 0;
    };

    std::size_t below(std::size_t end);
    std::size_t pick_camp();
    Id pick_move();
    bool reached_new_code();
    bool reached_new_value();
    void note_end(const Player::Path& path);

    Player& player_;
    std::uint64_t stream_;
    std::size_t bytes_left_;
    std::vector<Camp> camps_;
    std::vector<std::uint64_t> tries_;  // by move
    std::vector<Lead> leads_;
    std::uint64_t fruitless_moves_ = 0;

    std::vector<Id> unreached_;          // the probes that no walk has reached
    std::vector<std::uint64_t> counts_;  // theirs, before the move
    std::vector<Word> last_essence_;
    std::vector<std::vector<Word>> values_seen_;  // by place in the essence
};

}  // namespace cbp::explore
