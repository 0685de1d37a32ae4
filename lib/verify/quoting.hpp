// Users' text stays text, wherever it is written.
#pragma once

#include <string>
#include <string_view>

namespace cbp::verify {

// These two replace what is not UTF-8, as a path may be. The first adds the quotes.
std::string json_text(std::string_view text);
std::string xml_text(std::string_view text);
// A JSON array of what `render` makes of each item.
template <class Items, class Render>
std::string json_list(const Items& items, Render render) {
    std::string json = "[";
    for (const auto& item : items) json.append(json.size() > 1 ? "," : "").append(render(item));
    return json + "]";
}

// One word to a POSIX shell, quoted only if it has to be.
std::string shell_word(std::string_view text);

}  // namespace cbp::verify
