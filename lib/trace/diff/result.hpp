// What a comparison of two traces found. Left is the old or expected trace, right the new or actual one.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cbp::trace::diff {

enum class Side : std::uint8_t { left, right };

inline constexpr std::array both_sides{Side::left, Side::right};
constexpr Side opposite(Side side) { return side == Side::left ? Side::right : Side::left; }

template <class T>
struct Sides {
    T left{};
    T right{};

    T& operator[](Side side) { return side == Side::left ? left : right; }
    const T& operator[](Side side) const { return side == Side::left ? left : right; }
    bool operator==(const Sides&) const = default;
};

// An event, and where it is in its trace.
struct Line {
    std::uint64_t number = 0;
    std::uint64_t tick = 0;
    std::string text;  // all that follows the tick

    bool operator==(const Line&) const = default;
};

// Events that stand in the same place. A side is empty if it has run out.
using Pair = Sides<std::optional<Line>>;

// Where the traces first part. Under a tolerance that is the earliest event with no partner in time, and the context is
// the events of that entity alone (or nothing, for a trace that cannot be read twice).
struct Divergence {
    Pair events;
    Sides<std::vector<Line>> before;
    Sides<std::vector<Line>> after;

    // Of the earlier event.
    std::uint64_t tick() const {
        const auto& [left, right] = events;
        return left && right ? std::min(left->tick, right->tick) : (left ? left : right)->tick;
    }
    bool operator==(const Divergence&) const = default;
};

enum class Change : std::uint8_t {
    changed,     // other events, or more or fewer of them
    only_left,   // the entity is gone
    only_right,  // it is new
    drifting,    // the same events, moved by varying numbers of ticks
    shifted,     // the same events, all moved by the same number of ticks after the first `agreed`
};

inline constexpr std::array all_changes{Change::changed, Change::only_left, Change::only_right, Change::drifting,
                                        Change::shifted};

// An entity's nth event on the left is held against its nth on the right.
struct EntitySummary {
    std::string name;
    Change change = Change::changed;
    Sides<std::uint64_t> events;

    // The first pair with different text or, for drifting and shifted, different ticks, and how many pairs precede it.
    Pair first;
    std::uint64_t agreed = 0;

    // For drifting and shifted, from `first` on: the right tick less the left. The counts of events may differ, but
    // only by those that the move takes past the end of the other trace.
    std::int64_t min_shift = 0;
    std::int64_t max_shift = 0;

    // False if one side ran too far ahead to be remembered (Options::backlog_bytes). `first` may then be empty,
    // `agreed` too low and the range of shifts too narrow.
    bool exact = true;

    bool operator==(const EntitySummary&) const = default;
};

enum class Verdict : std::uint8_t {
    same,
    within_tolerance,  // ticks or the order between entities differ, as far as the options allow
    reordered,         // every entity does the same at the same ticks, but the order between them differs
    retimed,           // entities only shift or drift
    changed,
};

struct Result {
    Verdict verdict = Verdict::same;
    Sides<std::string> names;
    Sides<std::uint64_t> events;  // that passed the filters
    std::optional<std::uint64_t> tolerance;
    std::optional<Divergence> divergence;  // exactly when they do not match

    // At most Options::max_entities of those that differ: behaviour before timing, then by their first difference.
    std::vector<EntitySummary> entities;
    std::array<std::uint64_t, all_changes.size()> entities_by_change{};  // listed or not
    std::uint64_t matching_entities = 0;

    bool matches() const { return !divergence; }
    std::uint64_t count(Change change) const { return entities_by_change[static_cast<std::size_t>(change)]; }
};

}  // namespace cbp::trace::diff
