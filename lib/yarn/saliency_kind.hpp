#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace cbp::yarn {

// How one of a line group or a node group is picked, among those whose conditions hold.
enum class Saliency : std::uint8_t { first, best, best_least_recently_seen, random_best_least_recently_seen };

inline constexpr std::array<std::string_view, 4> saliency_names{"first", "best", "best_least_recently_seen",
                                                                "random_best_least_recently_seen"};

}  // namespace cbp::yarn
