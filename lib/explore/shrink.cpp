#include "explore/shrink.hpp"

#include <algorithm>

namespace cbp::explore {
namespace {

constexpr std::uint64_t most_moves_to_shrink = 200'000;
// With a move gone, the next may become possible somewhat later than it did.
constexpr int most_added_passes = 8;

}  // namespace

Player::Path follow(Player& player, const Player::Path& path, const std::function<void(Id)>& before_each) {
    Player::Path played;
    const auto try_to_play = [&](Id move) {
        if (!player.can_play(move)) return false;
        if (before_each) before_each(move);
        player.play(played.emplace_back(move));
        return true;
    };
    player.begin();
    for (const Id move : path) {
        for (int added = 0; !try_to_play(move) && added < most_added_passes && try_to_play(Player::pass);) ++added;
    }
    return played;
}

void shrink(Player& player, Lead& lead) {
    const std::uint64_t end = player.moves_played() + most_moves_to_shrink;
    const auto try_without = [&](std::size_t first, std::size_t count) {
        Player::Path shorter = lead.path;
        const auto from = shorter.begin() + static_cast<std::ptrdiff_t>(first);
        shorter.erase(from, from + static_cast<std::ptrdiff_t>(count));
        shorter = follow(player, shorter);
        const bool ends_alike =
            player.is_over() && player.breach() == lead.breach && (lead.breach || !player.has_won());
        if (!ends_alike || shorter.size() >= lead.path.size()) return false;
        lead.path = std::move(shorter);
        return true;
    };
    // A talk is several moves that can only go together, so every short length is tried at every place.
    constexpr std::size_t short_stretch = 8;
    for (std::size_t before = ~std::size_t{0}; lead.path.size() < before;) {
        before = lead.path.size();
        for (std::size_t count = std::max(before / 2, short_stretch); count > 0;
             count = count > short_stretch ? std::max(count / 2, short_stretch) : count - 1) {
            for (std::size_t first = 0; first + count <= lead.path.size() && player.moves_played() < end;) {
                if (!try_without(first, count)) first += count > short_stretch ? count : 1;
            }
        }
    }
}

}  // namespace cbp::explore
