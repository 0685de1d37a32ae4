// Counts in messages.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cbp {

// `1 test`, `2 tests`.
inline std::string counted(std::uint64_t count, std::string_view noun) {
    return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

}  // namespace cbp
