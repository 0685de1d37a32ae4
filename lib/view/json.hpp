// Writes JSON in pieces, so that the megabytes of a recording are never held as a tree.
#pragma once

#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "verify/quoting.hpp"

namespace cbp::view::json {

inline constexpr auto text = verify::json_text;
inline std::string number(double value) { return std::isfinite(value) ? number_text(value) : "null"; }
inline std::string boolean(bool value) { return value ? "true" : "false"; }

// Adds an item to a list or an object that is still open.
inline void append(std::string& open, std::string_view item) {
    if (open.back() != '[' && open.back() != '{') open += ',';
    open += item;
}

// `write` gives an item's JSON.
template <class Items, class Write>
std::string list(const Items& items, Write write) {
    std::string json = "[";
    for (const auto& item : items) append(json, write(item));
    json += ']';
    return json;
}

// The values are JSON already.
inline std::string object(const std::vector<std::pair<std::string_view, std::string>>& members) {
    std::string json = "{";
    for (const auto& [key, value] : members) {
        append(json, text(key));
        json.append(":").append(value);
    }
    json += '}';
    return json;
}

}  // namespace cbp::view::json
