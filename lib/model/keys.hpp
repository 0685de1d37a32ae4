// Every key of a scenario file, declared once for the loader's checks and hints and for the JSON Schema.
#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

namespace cbp::model::keys {

struct Key {
    std::string_view name;
    // What it takes: the id of a section or of a form in schema.cpp, `[x]` for one x or a list of them, `{x}` for a map
    // from names to x, or `x|y` for either.
    std::string_view shape;
    std::string_view description;
    bool required = false;
};

// A kind of map with fixed keys.
struct Section {
    std::string_view id;
    std::string_view noun;  // completes "unknown key 'x' in ..."
    std::initializer_list<Key> keys;
    const Section* base = nullptr;  // whose keys it takes too

    const Key* find(std::string_view name) const;
};

// Stands for p1 to p99.
inline constexpr std::string_view percentile = "p90";

extern const Section settings, scenario, test, param, words, per, branch, match, repeat;
extern const Section component, component_command, attachment, collider, animation, controller;
extern const Section blueprint, entity, reaction, scene, grid;
extern const Section machine, state, transition;
extern const Section dialogue, yarn_dialogue, node, reply, line, edge;
extern const Section step, expectation, metric, goal, explore, move;

std::span<const Section* const> all();

}  // namespace cbp::model::keys
