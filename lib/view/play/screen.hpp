// What `play` shows: the map and the states above, the talk and the replies below.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "view/play/controls.hpp"
#include "view/play/text_map.hpp"

namespace cbp::view {

class Screen {
public:
    Screen(const Simulation& simulation, const Controls& controls, bool colour);

    // Exactly `rows` lines, none wider than `columns`. The only escape sequences in them are its own colours.
    std::vector<std::string> draw(std::size_t columns, std::size_t rows);

private:
    enum class Style { plain, faint, bold, speaker, player, selected };
    struct Line {
        std::string text;
        Style style = Style::plain;
    };

    void read_events();
    std::string shown_name(const std::string& subject) const;
    char letter_of(Entity entity);
    std::vector<Line> choices(std::size_t most) const;
    std::vector<Line> transcript(std::size_t columns, std::size_t most) const;
    std::vector<std::string> overview(std::size_t columns, std::size_t rows);
    std::string styled(const std::string& text, Style style) const;
    std::string styled_map_row(const std::string& row) const;

    const Simulation& simulation_;
    const Controls& controls_;
    bool colour_;
    TextMap map_;
    std::map<std::string, char> letters_;  // by a name without its number
    std::deque<Line> said_;
    std::set<std::string> listeners_;
    std::uint64_t last_event_ = 0;
};

}  // namespace cbp::view
