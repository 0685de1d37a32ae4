#include "trace/pattern.hpp"

#include <algorithm>

namespace cbp::trace {

bool Pattern::matches(std::string_view line) const {
    constexpr std::size_t none = std::string_view::npos;
    std::string_view rest = text_;
    std::size_t star = rest.find('*');
    if (star == none) return line == rest;
    if (!line.starts_with(rest.substr(0, star))) return false;
    line.remove_prefix(star);

    // The earliest place for each stretch leaves the most room for those after it, so no other need be tried.
    for (;;) {
        rest.remove_prefix(star + 1);
        star = rest.find('*');
        if (star == none) return line.ends_with(rest);
        const std::size_t found = line.find(rest.substr(0, star));
        if (found == none) return false;
        line.remove_prefix(found + star);
    }
}

bool matches_any(std::span<const Pattern> patterns, std::string_view line) {
    return std::ranges::any_of(patterns, [&](const Pattern& pattern) { return pattern.matches(line); });
}

}  // namespace cbp::trace
