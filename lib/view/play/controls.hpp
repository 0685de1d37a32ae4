// What the keys of a terminal do to a simulation.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "cbp/simulation.hpp"

namespace cbp::view {

class Controls {
public:
    // A terminal never says that a key has come up. One that the scenario holds stays down this long, which its
    // repeats then renew.
    static constexpr double hold_seconds = 0.2;

    explicit Controls(Simulation& simulation);

    void take(const std::string& key);
    // Plays a tick with the next key that waits, or many if that key skips a line.
    void play_tick();

    bool wants_to_quit() const { return wants_to_quit_; }
    // Those that digits 1 to 9 start a talk with now.
    std::vector<Entity> speakers() const;
    // One line.
    std::string help() const;

private:
    struct Binding {
        std::string key;  // the scenario's
        bool is_held = false;
    };

    bool is_free(const std::string& key) const { return !bindings_.contains(key); }
    bool digits_are_free() const;
    void pick(std::size_t number);
    void skip_line();

    Simulation& simulation_;
    std::map<std::string, Binding> bindings_;  // by the terminal's key
    bool can_talk_ = false;
    std::deque<std::string> waiting_;
    bool wants_to_quit_ = false;
};

}  // namespace cbp::view
