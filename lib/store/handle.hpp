// A reference to an entity. Rows never move, but they are used again, so a handle also says which use it means.
#pragma once

#include <cstdint>

#include "program/value.hpp"

namespace cbp::store {

using program::Id;
using program::Word;
using Handle = Word;

// Both name a row of the world table, which can never be read as an entity.
constexpr Handle none = 0;
constexpr Handle long_gone = Handle{1} << 40;

constexpr std::uint32_t last_generation = (1U << 24) - 1;

constexpr Handle make_handle(Id table, Id row, std::uint32_t generation) {
    return Handle{generation} << 40 | Handle{table} << 24 | row;
}
constexpr Id table_of(Handle handle) { return static_cast<Id>(handle >> 24) & 0xffff; }
constexpr Id row_of(Handle handle) { return static_cast<Id>(handle) & 0xffffff; }
constexpr std::uint32_t generation_of(Handle handle) { return static_cast<std::uint32_t>(handle >> 40); }

// Its maker's base, and `#index` unless that is 0.
struct EntityName {
    Id maker = 0;
    std::uint32_t index = 0;
};

// One bit says that it exists, the other that it can be read.
enum class Life : std::uint32_t { vacant = 0, unborn = 1, destroyed = 2, alive = 3 };

struct Identity {
    std::uint32_t stamp = 0;   // its generation and Life, so that checking a handle is one comparison
    std::uint32_t serial = 0;  // its place in its world's order of creation, from 1
    Id world = 0;
    EntityName name;

    std::uint32_t generation() const { return stamp >> 2; }
    Life life() const { return static_cast<Life>(stamp & 3); }
    void set(Life life) { stamp = (stamp & ~3U) | static_cast<std::uint32_t>(life); }

    bool exists() const { return (stamp & 1) != 0; }
    bool exists_as(Handle handle) const { return (stamp | 2) == (generation_of(handle) << 2 | 3); }
    bool readable_as(Handle handle) const { return (stamp | 1) == (generation_of(handle) << 2 | 3); }
};

}  // namespace cbp::store
