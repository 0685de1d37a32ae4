// Follows paths that may no longer fit, and makes them shorter.
#pragma once

#include <functional>

#include "explore/search/lead.hpp"

namespace cbp::explore {

// Plays from the start those moves that are possible when their turn comes, and gives the ones that it played.
Player::Path follow(Player& player, const Player::Path& path, const std::function<void(Id)>& before_each = {});

// Leaves out ever shorter stretches of a walk's path, for as long as it still ends in the same way.
void shrink(Player& player, Lead& lead);

}  // namespace cbp::explore
