#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace cbp::yarn {

// How one of a line group or a node group is picked, among those whose conditions hold.
enum class Saliency : std::uint8_t { first, best, best_least_recently_seen, random_best_least_recently_seen };

inline const std::initializer_list<std::string_view> saliency_names{"first", "best", "best_least_recently_seen",
                                                                    "random_best_least_recently_seen"};

}  // namespace cbp::yarn
